#include <cairn/error.hpp>
#include <cairn/output_file.hpp>
#include <cairn/scene_file.hpp>
#include <charconv>
#include <cmath>
#include <unordered_set>

#include "io/json_document.hpp"
#include "io/scene_keys.hpp"

namespace cairn {
namespace {

/// One line of the file: a setting, a shape, a body or a joint.
class SceneLine {
public:
    [[nodiscard]] const std::string& text() const { return text_; }

    template <class T>
    void member(std::string_view key, const T& value) {
        if (!text_.empty() && text_.back() != '{') text_ += ", ";
        ((text_ += '"') += key) += "\": ";
        put(value);
    }

    /// Writes the member unless it has its usual value. The two are compared as JSON, which tells -0 from 0 and needs
    /// no operator== for T.
    template <class T>
    void member_unless(std::string_view key, const T& value, const T& usual) {
        if (to_json(value) != to_json(usual)) member(key, value);
    }

    template <class T>
    void members(const T& object) {
        for_each_key<T>([&](const auto& key) {
            static const T defaults{};
            if (key.need == Need::Required) return member(key.name, object.*key.member);
            member_unless(key.name, object.*key.member, defaults.*key.member);
        });
    }

    template <class Contents>
    void object(const Contents& contents) {
        text_ += '{';
        contents();
        text_ += '}';
    }

    void put(const Geometry& geometry) {
        object([&] {
            member("type", kShapeTypes[geometry.index()]);
            std::visit([this](const auto& typed) { members(typed); }, geometry);
            if (const auto* compound = std::get_if<Compound>(&geometry)) member("children", compound->children);
        });
    }

private:
    template <class T>
    static std::string to_json(const T& value) {
        SceneLine line;
        line.put(value);
        return std::move(line.text_);
    }

    void put(double number) {
        if (std::isnan(number)) throw Error(Error::Kind::BadInput, "a number is NaN");
        if (std::isinf(number)) return put(std::optional<int>());
        // Many readers of JSON take "-0" for an integer, and drop its sign.
        if (number == 0) return void(text_ += std::signbit(number) ? "-0.0" : "0");
        std::array<char, 32> digits{};
        text_.append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr);
    }

    void put(bool value) { text_ += value ? "true" : "false"; }
    void put(int number) { text_ += std::to_string(number); }
    void put(const std::string& text) { text_ += json_string(text); }
    void put(std::string_view word) { ((text_ += '"') += word) += '"'; }
    void put(Motion motion) { put(kMotionNames.at(static_cast<std::size_t>(motion))); }
    void put(Combine rule) { put(kCombineNames.at(static_cast<std::size_t>(rule))); }
    void put(const Vec3& v) { put(std::array{v.x, v.y, v.z}); }
    void put(const Quat& q) { put(std::array{q.x, q.y, q.z, q.w}); }
    void put(const Limits& limits) { put(std::array{limits.lower, limits.upper}); }

    void put(const Motor& motor) {
        object([&] {
            member(motor.target ? "target" : "speed", motor.target.value_or(motor.speed));
            member("max_force", motor.max_force);
            if (motor.target) member_unless("target_speed", motor.target_speed, 0.0);
        });
    }

    void put(const EndRegion& region) {
        object([&] {
            member("body", region.body);
            members(region);
        });
    }

    void put(const Transmission& transmission) {
        object([&] {
            member("joint", transmission.joint);
            members(transmission);
        });
    }

    void put(const KeyframeBody& body) {
        object([&] {
            member("body", body.body);
            members(body.state);
        });
    }

    void put(const KeyframeJoint& joint) {
        object([&] {
            member("joint", joint.joint);
            members(joint);
        });
    }

    void put(const Child& child) {
        object([&] {
            member("shape", child.geometry);
            members(child);
        });
    }

    void put(const std::array<std::optional<Freedom>, 3>& axes) {
        object([&] {
            for (std::size_t k = 0; k < axes.size(); ++k) member_unless(kAxisNames[k], axes[k], {});
        });
    }

    template <class T>
    void put(const std::optional<T>& value) {
        value ? put(*value) : void(text_ += "null");
    }

    template <class T>
    void put(const T& value) {
        if constexpr (std::is_unsigned_v<T>) {
            const std::string digits = std::to_string(value);
            std::uint64_t{value} > kLargestExact ? put(digits) : void(text_ += digits);
        } else if constexpr (requires { value.begin(); }) {
            text_ += '[';
            for (const auto& element : value) {
                if (text_.back() != '[') text_ += ", ";
                put(element);
            }
            text_ += ']';
        } else {
            object([&] { members(value); });
        }
    }

    std::string text_;
};

/// A distinct name for each shape. A shape keeps its own unless an earlier one has it. Otherwise its name, or its type
/// if it has none, gets its index added, as in "box 3".
std::vector<std::string> unique_names(const std::vector<SceneShape>& shapes) {
    std::vector<std::string> names(shapes.size());
    std::unordered_set<std::string> taken;
    for (std::size_t index = 0; index < shapes.size(); ++index) {
        const std::string& name = shapes[index].name;
        if (!name.empty() && taken.insert(json_string(name)).second) names[index] = name;
    }
    for (std::size_t index = 0; index < shapes.size(); ++index) {
        if (!names[index].empty()) continue;
        const auto& [name, geometry] = shapes[index];
        names[index] = (name.empty() ? std::string(kShapeTypes[geometry.index()]) : name) + ' ' + std::to_string(index);
        while (!taken.insert(json_string(names[index])).second) names[index] += '\'';
    }
    return names;
}

const std::string& name_of_shape(std::size_t shape, const std::vector<std::string>& names) {
    if (shape >= names.size()) throw Error(Error::Kind::BadInput, "the scene has no shape " + std::to_string(shape));
    return names[shape];
}

void write_body(SceneLine& line, const SceneBody& body, const std::vector<std::string>& shape_names) {
    BodyDef def = body.def;
    if (def.mass) def.density = BodyDef{}.density;
    line.member_unless("name", body.name, {});
    line.member("shape", name_of_shape(body.shape, shape_names));
    line.members(def);
    line.members(body.material);
}

void write_joint(SceneLine& line, const SceneJoint& joint) {
    line.member_unless("name", joint.name, {});
    line.member("type", kJointTypes[joint.def.index()]);
    if (std::holds_alternative<GearJoint>(joint.def)) {
        line.member("joints", std::array{joint.first, joint.second});
    } else if (std::holds_alternative<VehicleJoint>(joint.def)) {
        if (!joint.body_a) throw Error(Error::Kind::BadInput, "a vehicle has no chassis; give it as body_a");
        line.member("body", *joint.body_a);
    } else {
        line.member("bodies", std::array{joint.body_a, joint.body_b});
    }
    std::visit(
        [&](const auto& typed) {
            if constexpr (requires { typed.anchor; }) line.member("anchor", typed.anchor);
            if constexpr (requires { typed.anchor_a; }) {
                line.member("anchor_a", typed.anchor_a);
                line.member("anchor_b", typed.anchor_b);
            }
            line.members(typed);
        },
        joint.def);
    line.members(joint.options);
}

/// An array or an object of the top level, with a line for each entry.
template <class Write>
void write_section(std::ostream& out, const std::string& key, std::string_view brackets, std::size_t size,
                   const Write& write) {
    out << ",\n    \"" << key << "\": " << brackets[0];
    for (std::size_t index = 0; index < size; ++index) {
        try {
            out << (index == 0 ? "\n        " : ",\n        ") << write(index);
        } catch (const Error& error) {
            throw Error(error.kind(), key + '[' + std::to_string(index) + "]: cannot be saved: " + error.what());
        }
    }
    out << (size == 0 ? "" : "\n    ") << brackets[1];
}

template <class Contents>
std::string object_of(const Contents& contents) {
    SceneLine line;
    line.object([&] { contents(line); });
    return line.text();
}

/// A list that is left out if it is empty. write(line, item) adds the keys that are not in the item's table.
template <class Item, class Write>
void write_list(std::ostream& out, const std::string& key, const std::vector<Item>& items, const Write& write) {
    if (items.empty()) return;
    write_section(out, key, "[]", items.size(), [&](std::size_t index) {
        return object_of([&](SceneLine& line) {
            line.members(items[index]);
            write(line, items[index]);
        });
    });
}

void write_rig(std::ostream& out, const Scene& scene, const std::vector<std::string>& shape_names) {
    write_list(out, "actuators", scene.actuators,
               [](SceneLine& line, const SceneActuator& actuator) { line.member("joints", actuator.joints); });
    write_list(out, "sites", scene.sites,
               [](SceneLine& line, const SceneSite& site) { line.member("body", site.body); });
    write_list(out, "visuals", scene.visuals, [&](SceneLine& line, const SceneVisual& visual) {
        line.member("body", visual.body);
        line.member("shape", name_of_shape(visual.shape, shape_names));
    });
    write_list(out, "keyframes", scene.keyframes, [](SceneLine& line, const Keyframe& keyframe) {
        line.member("bodies", keyframe.bodies);
        line.member("joints", keyframe.joints);
    });
}

}  // namespace

void write_scene(std::ostream& out, const Scene& scene) {
    SceneLine settings;
    settings.member("version", kSceneVersion);
    settings.member_unless("name", scene.name, {});
    settings.members(scene);
    out << "{\n    " << settings.text();

    const std::vector<std::string> names = unique_names(scene.shapes);
    write_section(out, "shapes", "{}", scene.shapes.size(), [&](std::size_t index) {
        SceneLine line;
        line.put(scene.shapes[index].geometry);
        return json_string(names[index]) + ": " + line.text();
    });
    write_section(out, "bodies", "[]", scene.bodies.size(), [&](std::size_t index) {
        return object_of([&](SceneLine& line) { write_body(line, scene.bodies[index], names); });
    });
    write_section(out, "joints", "[]", scene.joints.size(), [&](std::size_t index) {
        return object_of([&](SceneLine& line) { write_joint(line, scene.joints[index]); });
    });
    write_rig(out, scene, names);
    const std::string expect = object_of([&](SceneLine& line) {
        line.member_unless("ends_in", scene.expect.ends_in, {});
        line.members(scene.expect);
    });
    if (expect != "{}") out << ",\n    \"expect\": " << expect;
    out << "\n}\n";
}

void save_scene(const std::filesystem::path& file, const Scene& scene) {
    OutputFile(file).write([&](std::ostream& out) { write_scene(out, scene); });
}

}  // namespace cairn
