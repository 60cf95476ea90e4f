#include "io/gltf/gltf_joints.hpp"

#include <numbers>

#include "io/gltf/gltf_colliders.hpp"
#include "io/joint_with.hpp"

namespace cairn {
namespace {

constexpr double kPi = std::numbers::pi;
constexpr std::array<Vec3, 3> kAxes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

/// The three linear or the three angular degrees of freedom, along or about the axes of the joint's frame. Each is free
/// until a limit or a drive is added.
using Freedoms = std::array<Freedom, 3>;

double width(const Freedom& freedom) {
    return freedom.limits ? freedom.limits->upper - freedom.limits->lower : kUnlimited;
}

bool is_locked(const Freedom& freedom) {
    return freedom.limits && freedom.limits->lower == 0 && freedom.limits->upper == 0;
}

bool is_free(const Freedom& freedom) {
    return !freedom.limits && !freedom.spring;
}

void narrow(std::optional<Limits>& limits, const Limits& to) {
    const Limits before = limits.value_or(Limits{});
    limits = Limits{std::max(before.lower, to.lower), std::min(before.upper, to.upper)};
}

/// The same freedom, measured along the opposite axis.
Freedom reversed(Freedom freedom) {
    if (freedom.limits) freedom.limits = Limits{-freedom.limits->upper, -freedom.limits->lower};
    if (freedom.spring) freedom.spring->target *= -1;
    if (freedom.spring) freedom.spring->speed *= -1;
    return freedom;
}

/// glTF describes a joint as a list of limits and drives on its axes. This collects them, and then picks the simplest
/// of Cairn's joints that do the same.
class JointConverter {
public:
    JointConverter(const Attachment& a, const Attachment& b, const std::string& subject, Warnings& warnings)
        : a_(a), b_(b), zero_frame_(b.body ? a.frame : b.frame), subject_(subject), warnings_(warnings) {}

    void add_drive(JsonValue drive) {
        expect_only(drive,
                    {"type", "mode", "axis", "maxForce", "positionTarget", "velocityTarget", "stiffness", "damping"},
                    warnings_);
        const bool is_angular =
            drive.at("type").index_among("type", std::array<std::string_view, 2>{"linear", "angular"}) == 1;
        const std::optional<JsonValue> mode = drive.find("mode");
        const bool by_mass =
            mode && mode->index_among("mode", std::array<std::string_view, 2>{"force", "acceleration"}) == 1;
        const std::size_t axis = drive.at("axis").whole(2);
        const double scale = by_mass ? effective_mass(is_angular, axis) : 1;
        std::optional<Spring>& spring = (is_angular ? about_ : along_)[axis].spring;
        if (spring) return warn("only the first drive on an axis is used");
        spring = Spring{scale * drive.number_or("stiffness", 0), scale * drive.number_or("damping", 0),
                        drive.number_or("positionTarget", 0), drive.number_or("velocityTarget", 0),
                        drive.number_or("maxForce", kUnlimited)};
    }

    void add_limit(JsonValue limit) {
        expect_only(limit, {"linearAxes", "angularAxes", "min", "max", "stiffness", "damping"}, warnings_);
        const bool is_angular = limit.find("angularAxes").has_value();
        if (is_angular == limit.find("linearAxes").has_value())
            limit.fail(R"(give exactly one of "linearAxes" and "angularAxes")");
        std::array<bool, 3> has{};
        for (const JsonValue axis : limit.at(is_angular ? "angularAxes" : "linearAxes").elements())
            has[axis.whole(2)] = true;
        const auto count = std::ranges::count(has, true);
        Limits range{limit.number_or("min", -kUnlimited), limit.number_or("max", kUnlimited)};
        if (range.lower > range.upper) limit.fail("min must not be above max");
        // On several axes, the range is of a distance or an angle, which has no sign.
        if (count > 1) range = {std::max(range.lower, 0.0), std::max(range.upper, 0.0)};
        std::optional<Spring> soft;
        if (limit.find("stiffness"))
            soft = Spring{limit.at("stiffness").number(), limit.number_or("damping", 0), range.upper};

        if (count > 1 && range.upper > 0) {
            if (range.lower == 0 && range.upper >= (is_angular ? kPi : kUnlimited)) return;
            if (count == 3 && !is_angular) return apply_limit(distance_, range, soft);
            if (range.lower > 0) warn("the min of a limit on several axes is left out");
            if (count == 2 && is_angular) {
                if (soft) warn("a soft limit with a range, or beside a drive, is made hard");
                cone_ = {std::ranges::find(has, false) - has.begin(), std::min(range.upper, kPi)};
                return;
            }
            warn("a round limit on several axes is applied to each by itself");
            range.lower = -range.upper;
        }
        for (std::size_t axis = 0; axis < 3; ++axis) {
            if (has[axis]) apply_limit((is_angular ? about_ : along_)[axis], range, soft);
        }
    }

    std::vector<SceneJoint> make() {
        std::vector<SceneJoint> joints;
        if (cone_ && std::ranges::all_of(along_, is_locked)) {
            const auto [axis, angle] = *cone_;
            joints.push_back(with_zero_pose(BallJoint{
                {}, {}, zero_frame_.position, direction(axis), angle, std::exchange(about_[axis].limits, {})}));
            along_ = {};
        } else if (cone_) {
            warn("a round limit on several axes is applied to each by itself");
            for (const std::size_t k : {1, 2})
                narrow(about_[(cone_->first + k) % 3].limits, {-cone_->second, cone_->second});
        }
        if (!std::ranges::all_of(along_, is_free) || !std::ranges::all_of(about_, is_free))
            joints.push_back(with_zero_pose(simplest()));
        if (!is_free(distance_)) {
            joints.push_back(
                {a_.body, b_.body,
                 DistanceJoint{{}, {}, a_.frame.position, b_.frame.position, distance_.limits, {}, distance_.spring}});
        }
        if (joints.empty()) joints.push_back({a_.body, b_.body, IgnoredPair{}});
        return joints;
    }

private:
    void warn(const std::string& cause) const { warnings_.add(subject_, cause); }
    [[nodiscard]] Vec3 direction(std::size_t axis) const { return rotate(zero_frame_.rotation, kAxes[axis]); }

    /// A soft limit whose ends are equal becomes a spring, unless the axis has one. Any other limit is hard.
    void apply_limit(Freedom& freedom, const Limits& range, const std::optional<Spring>& soft) const {
        if (soft && range.lower == range.upper && !freedom.spring) {
            freedom.spring = soft;
            return;
        }
        if (soft) warn("a soft limit with a range, or beside a drive, is made hard");
        narrow(freedom.limits, range);
    }

    /// The reduced mass of the two bodies along an axis, or their reduced moment about it. It turns the gains of a
    /// drive in "acceleration" mode into forces.
    [[nodiscard]] double effective_mass(bool is_angular, std::size_t axis) const {
        double inverse_mass = 0;
        for (const Attachment* end : {&a_, &b_}) {
            if (end->mass_part.mass == 0) continue;
            inverse_mass += 1 / (is_angular ? end->mass_part.moment_about(end->frame.position,
                                                                          rotate(end->frame.rotation, kAxes[axis]))
                                            : end->mass_part.mass);
        }
        return inverse_mass > 0 ? 1 / inverse_mass : 0;
    }

    /// A glTF joint is at zero where its two attachment frames coincide. If they don't in the file, this gives the
    /// joint the pose that one of the bodies would have if they did.
    [[nodiscard]] SceneJoint with_zero_pose(const JointDef& def) const {
        SceneJoint joint{a_.body, b_.body, def};
        if (a_.frame == b_.frame) return joint;
        if (b_.body) joint.options.pose_b = zero_frame_ * inverse(b_.frame) * b_.body_pose;
        if (!b_.body) joint.options.pose_a = zero_frame_ * inverse(a_.frame) * a_.body_pose;
        return joint;
    }

    [[nodiscard]] JointDef simplest() const {
        const auto travels = 3 - std::ranges::count_if(along_, is_locked);
        const auto turns = 3 - std::ranges::count_if(about_, is_locked);
        if (travels + turns == 0) return FixedJoint{.anchor = zero_frame_.position};
        if (travels == 0 && std::ranges::all_of(about_, is_free)) return BallJoint{.anchor = zero_frame_.position};
        if (travels + turns > 1) return six_axis();
        const Freedoms& free = turns == 1 ? about_ : along_;
        const std::size_t axis = std::ranges::find_if_not(free, is_locked) - free.begin();
        if (turns == 1) return joint_with<HingeJoint>(zero_frame_.position, direction(axis), free[axis]);
        return joint_with<SliderJoint>(zero_frame_.position, direction(axis), free[axis]);
    }

    /// A SixAxisJoint can rotate without end about its x, but by only a quarter turn about its z. So the axes are
    /// reordered: the widest angular range goes to x, and the narrowest to z.
    [[nodiscard]] SixAxisJoint six_axis() const {
        std::array<std::size_t, 3> order{0, 1, 2};
        std::ranges::stable_sort(order, std::greater(), [&](std::size_t axis) {
            return std::pair{width(about_[axis]), about_[axis].spring.has_value()};
        });
        const Vec3 x = kAxes[order[0]], y = kAxes[order[1]], z = cross(x, y);
        SixAxisJoint six{.anchor = zero_frame_.position, .frame = zero_frame_.rotation * rotation_to(x, y, z)};
        const auto freedom = [&](const Freedoms& all, std::size_t k) -> std::optional<Freedom> {
            if (is_locked(all[order[k]])) return std::nullopt;
            return k == 2 && z != kAxes[order[2]] ? reversed(all[order[k]]) : all[order[k]];
        };
        for (std::size_t k = 0; k < 3; ++k) {
            six.along[k] = freedom(along_, k);
            six.about[k] = freedom(about_, k);
        }
        if (!six.about[2] || (six.about[1] && !six.about[1]->limits)) return six;
        Limits& last = six.about[2]->limits.emplace(six.about[2]->limits.value_or(Limits{}));
        if (std::max(-last.lower, last.upper) > kMaxElevation)
            warn("the narrowest angular limit is cut to just under a quarter turn");
        for (double* end : {&last.lower, &last.upper}) *end = std::clamp(*end, -kMaxElevation, kMaxElevation);
        return six;
    }

    const Attachment &a_, &b_;
    Pose zero_frame_;
    const std::string& subject_;
    Warnings& warnings_;
    Freedoms along_, about_;
    Freedom distance_;
    std::optional<std::pair<std::size_t, double>> cone_;  ///< A swing limit's axis and half angle.
};

}  // namespace

std::vector<SceneJoint> joints_for(JsonValue description, const Attachment& a, const Attachment& b,
                                   const std::string& subject, Warnings& warnings) {
    expect_only(description, {"limits", "drives"}, warnings);
    JointConverter converter(a, b, subject, warnings);
    for (const JsonValue drive : description.elements_of("drives")) converter.add_drive(drive);
    for (const JsonValue limit : description.elements_of("limits")) converter.add_limit(limit);
    return converter.make();
}

}  // namespace cairn
