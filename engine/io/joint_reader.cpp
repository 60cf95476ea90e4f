#include "io/joint_reader.hpp"

#include <unordered_map>

#include "io/spelling.hpp"

namespace cairn {
namespace {

/// Finds the body that an index or a name refers to.
class BodyFinder {
public:
    explicit BodyFinder(const std::vector<SceneBody>& bodies) : bodies_(bodies) {
        for (std::size_t index = 0; index < bodies.size(); ++index) {
            if (bodies[index].name.empty()) continue;
            Named& named = by_name_.try_emplace(bodies[index].name, Named{.first = index}).first->second;
            named.last = index;
        }
    }

    /// Empty for the world.
    [[nodiscard]] std::optional<std::size_t> find(JsonValue body) const {
        switch (body.kind()) {
            case JsonKind::Null: return std::nullopt;
            case JsonKind::Number: return by_index(body);
            case JsonKind::String: return by_name(body);
            default: body.fail_as_not("a body's index or name");
        }
    }

private:
    struct Named {
        std::size_t first = 0, last = 0;
    };

    [[nodiscard]] std::size_t by_index(JsonValue body) const {
        const auto index = static_cast<std::size_t>(body.count());
        if (index < bodies_.size()) return index;
        body.fail("no body " + std::to_string(index) + "; the scene has " + std::to_string(bodies_.size()) +
                  ", numbered from 0");
    }

    [[nodiscard]] std::size_t by_name(JsonValue body) const {
        const std::string& name = body.string();
        const auto found = by_name_.find(name);
        if (found == by_name_.end()) body.fail("no body named " + in_quotes(name) + suggestion(name, names()));
        const auto [first, last] = found->second;
        if (first == last) return first;
        body.fail("bodies " + std::to_string(first) + " and " + std::to_string(last) + " are both named " +
                  in_quotes(name) + "; rename one, or give an index");
    }

    [[nodiscard]] std::vector<std::string_view> names() const {
        std::vector<std::string_view> sorted;
        for (const auto& [name, bodies] : by_name_) sorted.push_back(name);
        std::ranges::sort(sorted);
        return sorted;
    }

    const std::vector<SceneBody>& bodies_;
    std::unordered_map<std::string_view, Named> by_name_;
};

Limits read_limits(JsonValue limits) {
    const std::vector<JsonValue> ends = limits.elements(2, "[lower, upper]");
    return {ends[0].number(), ends[1].number()};
}

Motor read_motor(JsonValue motor) {
    motor.allow_keys({"speed", "target", "max_force"});
    const std::optional<JsonValue> speed = motor.find("speed");
    const std::optional<JsonValue> target = motor.find("target");
    if (speed.has_value() == target.has_value()) motor.fail(R"(give exactly one of "speed" and "target")");
    const double max_force = motor.at("max_force").number();
    return speed ? Motor{.speed = speed->number(), .max_force = max_force}
                 : Motor{.target = target->number(), .max_force = max_force};
}

template <class Joint>
JointDef read_without_axis(JsonValue joint, const Vec3& anchor) {
    for (const std::string_view key : {"limits", "motor"}) {
        if (const auto value = joint.find(key)) value->fail("only a hinge or a slider can have this");
    }
    // Programs that write scenes often give every joint an axis. It has no effect here, but must be well formed.
    if (const auto axis = joint.find("axis")) static_cast<void>(axis->vector());
    return Joint{.anchor = anchor};
}

template <class Joint>
JointDef read_with_axis(JsonValue joint, const Vec3& anchor) {
    Joint def{.anchor = anchor};
    if (const auto axis = joint.find("axis")) def.axis = axis->vector();
    if (const auto limits = joint.find("limits")) def.limits = read_limits(*limits);
    if (const auto motor = joint.find("motor")) def.motor = read_motor(*motor);
    return def;
}

constexpr auto kJointTypes = std::to_array<std::pair<std::string_view, JointDef (*)(JsonValue, const Vec3&)>>({
    {"ball", read_without_axis<BallJoint>},
    {"hinge", read_with_axis<HingeJoint>},
    {"slider", read_with_axis<SliderJoint>},
    {"fixed", read_without_axis<FixedJoint>},
});

}  // namespace

std::vector<SceneJoint> read_joints(JsonValue joints, const std::vector<SceneBody>& bodies) {
    const BodyFinder finder(bodies);
    const std::vector<JsonValue> list = joints.elements();
    std::vector<SceneJoint> found;
    found.reserve(list.size());
    for (const JsonValue joint : list) {
        joint.allow_keys({"type", "bodies", "anchor", "axis", "limits", "motor"});
        const std::vector<JsonValue> pair = joint.at("bodies").elements(2, "two bodies");
        const std::optional<std::size_t> a = finder.find(pair[0]);
        const std::optional<std::size_t> b = finder.find(pair[1]);
        if (a == b) joint.at("bodies").fail("a joint needs two different bodies");
        const std::optional<JsonValue> anchor = joint.find("anchor");
        const auto read = joint.at("type").choice("joint type", kJointTypes);
        found.push_back({a, b, read(joint, anchor ? anchor->vector() : bodies[b ? *b : *a].def.position)});
    }
    return found;
}

}  // namespace cairn
