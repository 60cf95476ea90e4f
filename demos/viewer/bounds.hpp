#pragma once

#include <array>
#include <cairn/vec3.hpp>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/vec3.hpp>
#include <limits>

namespace cairn::viewer {

inline glm::vec3 to_glm(const Vec3& v) {
    return glm::dvec3(v.x, v.y, v.z);
}

inline Vec3 to_vec3(const glm::vec3& v) {
    return {v.x, v.y, v.z};
}

/// A box along the axes. It starts empty.
struct Bounds {
    glm::vec3 low{std::numeric_limits<float>::max()};
    glm::vec3 high{std::numeric_limits<float>::lowest()};

    void include(const glm::vec3& point) {
        low = glm::min(low, point);
        high = glm::max(high, point);
    }

    [[nodiscard]] bool empty() const { return low.x > high.x; }
    [[nodiscard]] glm::vec3 centre() const { return (low + high) / 2.0F; }
    [[nodiscard]] float diagonal() const { return glm::distance(low, high); }

    [[nodiscard]] std::array<glm::vec3, 8> corners() const {
        std::array<glm::vec3, 8> all{};
        for (int i = 0; i < 8; ++i) all[i] = glm::mix(low, high, glm::bvec3(i & 1, i & 2, i & 4));
        return all;
    }
};

}  // namespace cairn::viewer
