#include "records/comparison.hpp"

#include <algorithm>
#include <bit>
#include <cairn/scene_file.hpp>
#include <cairn/vec3_math.hpp>
#include <sstream>

#include "command_line.hpp"
#include "number_text.hpp"

namespace cairn::tool {
namespace {

constexpr std::size_t kMostNamed = 10;

/// The angle of the rotation from `a` to `b`. It uses atan2, since an arc cosine loses its precision near an angle of
/// 0.
double angle_between(const Quat& a, const Quat& b) {
    const Quat change = inverse(a) * b;
    return 2 * std::atan2(length({change.x, change.y, change.z}), std::abs(change.w));
}

bool same_bits(const BodyState& a, const BodyState& b) {
    using Bits = std::array<std::uint64_t, sizeof(BodyState) / sizeof(std::uint64_t)>;
    return std::bit_cast<Bits>(a) == std::bit_cast<Bits>(b);
}

std::string physics_as_text(const Scene& scene) {
    Scene bare = without_labels(scene);
    bare.steps = 0;
    std::ostringstream text;
    write_scene(text, bare);
    return std::move(text).str();
}

}  // namespace

Tolerance pose_tolerance(double amount) {
    return {.position = amount, .rotation = amount};
}

void Comparison::add(const Frame& first, const Frame& second) {
    if (first.hash != second.hash && !hashes_diverged_at_) hashes_diverged_at_ = first.step;
    if (first.bodies.empty() || second.bodies.empty()) return;
    has_compared_bodies_ = true;
    for (std::size_t body = 0; body < first.bodies.size(); ++body) {
        const BodyState& a = first.bodies[body];
        const BodyState& b = second.bodies[body];
        if (same_bits(a, b)) continue;
        const Difference difference{
            first.step,
            body,
            {length(a.position - b.position), a.rotation == b.rotation ? 0 : angle_between(a.rotation, b.rotation),
             length(a.velocity - b.velocity), length(a.angular_velocity - b.angular_velocity)}};
        if (!largest_ || difference.amounts > largest_->amounts) largest_ = difference;
        if (!exceeds_tolerance(difference)) continue;
        if (!bodies_diverged_at_) bodies_diverged_at_ = first.step;
        if (bodies_diverged_at_ == first.step) first_differences_.push_back(difference);
    }
}

bool Comparison::exceeds_tolerance(const Difference& difference) const {
    if (!tolerance_) return true;
    const std::array bounds{tolerance_->position, tolerance_->rotation, tolerance_->velocity,
                            tolerance_->angular_velocity};
    return !std::ranges::equal(difference.amounts, bounds, std::less_equal());
}

std::string Comparison::describe(const Difference& difference) const {
    const auto& [position, rotation, velocity, spin] = difference.amounts;
    return numbered("body", difference.body, scene_.bodies[difference.body].name) + " by " + rounded(position) +
           " m, " + rounded(rotation) + " rad, " + rounded(velocity) + " m/s, " + rounded(spin) + " rad/s";
}

std::string Comparison::agreement() const {
    if (!hashes_diverged_at_ && !largest_) return "the same bits";
    if (!largest_) return "within the tolerance";
    return "within the tolerance; furthest at step " + std::to_string(largest_->step) + ", " + describe(*largest_);
}

std::vector<std::string> Comparison::disagreement() const {
    std::vector<std::string> lines;
    if (hashes_diverged_at_ && !tolerance_ && (!bodies_diverged_at_ || hashes_diverged_at_ < bodies_diverged_at_)) {
        lines.push_back(
            "the hashes first differ at step " + std::to_string(*hashes_diverged_at_) +
            (bodies_diverged_at_ ? "" : ", though no recorded body does; they also cover masses, joints and contacts"));
    }
    if (!bodies_diverged_at_) return lines;
    lines.push_back(counted(static_cast<int>(first_differences_.size()), "body first differs", "bodies first differ") +
                    (tolerance_ ? " by more than the tolerance" : "") + " at step " +
                    std::to_string(*bodies_diverged_at_));
    std::vector<Difference> worst = first_differences_;
    std::ranges::stable_sort(worst, std::greater(), &Difference::amounts);
    worst.resize(std::min(worst.size(), kMostNamed));
    for (const Difference& difference : worst) lines.push_back("  " + describe(difference));
    if (first_differences_.size() > kMostNamed)
        lines.push_back("  and " + std::to_string(first_differences_.size() - kMostNamed) + " more");
    lines.push_back("furthest at step " + std::to_string(largest_->step) + ": " + describe(*largest_));
    return lines;
}

std::vector<std::string> changes_between(const RunInfo& first, const RunInfo& second) {
    std::vector<std::string> changes;
    if (physics_as_text(first.scene) != physics_as_text(second.scene)) changes.emplace_back("the scene has changed");
    if (first.simulation_version != second.simulation_version) {
        changes.push_back("the engine has changed, from simulation version " +
                          std::to_string(first.simulation_version) + " to " +
                          std::to_string(second.simulation_version));
    }
    if (first.precision != second.precision)
        changes.push_back("the precision has changed, from " + name_of(first.precision) + " to " +
                          name_of(second.precision));
    return changes;
}

}  // namespace cairn::tool
