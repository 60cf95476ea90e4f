// Where two runs part, and by how much.
#pragma once

#include <array>

#include "records/recording.hpp"

namespace cairn::tool {

/// What --tolerance stands for.
[[nodiscard]] Tolerance pose_tolerance(double amount);

/// Takes two runs' frames of the same steps, in order.
class Comparison {
public:
    /// With no tolerance, every bit must match. The scene names the bodies, and must outlive the comparison.
    Comparison(const Scene& scene, const std::optional<Tolerance>& tolerance) : scene_(scene), tolerance_(tolerance) {}

    /// Bodies are compared if both frames have them, which must then be equally many.
    void add(const Frame& first, const Frame& second);

    [[nodiscard]] bool agrees() const { return !parted_at_ && (tolerance_ || !hashes_parted_at_); }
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
    std::optional<std::int64_t> hashes_parted_at_, parted_at_;
    std::vector<Difference> first_;  ///< The bodies that differ at `parted_at_`.
    std::optional<Difference> largest_;
    bool has_compared_bodies_ = false;
};

/// How two runs were set up differently, as phrases. Names, expectations and lengths are not counted.
[[nodiscard]] std::vector<std::string> changes_between(const Origin& first, const Origin& second);

}  // namespace cairn::tool
