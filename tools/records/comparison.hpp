// Finds where two runs diverge, and by how much.
#pragma once

#include <array>

#include "records/recording.hpp"

namespace cairn::tool {

/// The Tolerance that --tolerance gives: this bound on positions and rotations, and none on velocities.
[[nodiscard]] Tolerance pose_tolerance(double amount);

/// Compares two runs. Give it their frames in pairs, one pair for each step, in order.
class Comparison {
public:
    /// With no tolerance, every bit must match. The scene names the bodies, and must outlive the comparison.
    Comparison(const Scene& scene, const std::optional<Tolerance>& tolerance) : scene_(scene), tolerance_(tolerance) {}

    /// Compares the hashes, and the bodies too if both frames have them. They must then have equally many.
    void add(const Frame& first, const Frame& second);

    [[nodiscard]] bool agrees() const { return !bodies_diverged_at_ && (tolerance_ || !hashes_diverged_at_); }
    [[nodiscard]] bool has_compared_bodies() const { return has_compared_bodies_; }
    /// For runs that agree: "the same bits", or the largest difference.
    [[nodiscard]] std::string agreement() const;
    /// For runs that don't: a headline, and then the details, which are indented.
    [[nodiscard]] std::vector<std::string> disagreement() const;

private:
    struct Difference {
        std::int64_t step = 0;
        std::size_t body = 0;
        std::array<double, 4> amounts{};  ///< In the order of Tolerance's members.
    };

    [[nodiscard]] bool exceeds_tolerance(const Difference& difference) const;
    [[nodiscard]] std::string describe(const Difference& difference) const;

    const Scene& scene_;
    std::optional<Tolerance> tolerance_;
    std::optional<std::int64_t> hashes_diverged_at_, bodies_diverged_at_;
    std::vector<Difference> first_differences_;  ///< The bodies that differ at `bodies_diverged_at_`.
    std::optional<Difference> largest_;
    bool has_compared_bodies_ = false;
};

/// How two runs were set up differently, as phrases. Names, expectations and lengths are not counted.
[[nodiscard]] std::vector<std::string> changes_between(const RunInfo& first, const RunInfo& second);

}  // namespace cairn::tool
