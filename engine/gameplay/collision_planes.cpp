#include "gameplay/collision_planes.hpp"

#include <algorithm>
#include <optional>
#include <vector>

namespace cairn {
namespace {

constexpr double kTolerance = 1e-6;  // Metres. Above the error from the noise in one flat surface's normals.
constexpr double kParallel = 1e-8;   // Planes are parallel if the squared sine of their angle is below this.
constexpr int kMaxPivots = 16;

/// The point nearest to `desired` that lies on the last plane and satisfies all the others. The candidates are the
/// projections of `desired` onto that plane, onto its line of intersection (a crease) with each other plane, and its
/// corner with each two others.
std::optional<Vec3> nearest_on_last(const Vec3& desired, std::span<const CollisionPlane> planes) {
    const CollisionPlane& last = planes.back();
    std::optional<Vec3> best;
    const auto consider = [&](const Vec3& move) {
        if (best && dot(move - desired, move - desired) >= dot(*best - desired, *best - desired)) return;
        if (std::ranges::all_of(planes,
                                [&](const CollisionPlane& b) { return b.separation_after(move) >= -kTolerance; }))
            best = move;
    };
    const Vec3 on_plane = desired - last.separation_after(desired) * last.normal;
    consider(on_plane);
    for (std::size_t i = 0; i + 1 < planes.size(); ++i) {
        const Vec3 crease = cross(last.normal, planes[i].normal);
        if (dot(crease, crease) < kParallel) continue;
        const Vec3 in_crease =
            on_plane - planes[i].separation_after(on_plane) / dot(crease, crease) * cross(crease, last.normal);
        consider(in_crease);
        for (std::size_t j = 0; j < i; ++j) {
            const double rate = dot(planes[j].normal, crease);
            if (rate * rate >= kParallel * dot(crease, crease))
                consider(in_crease - planes[j].separation_after(in_crease) / rate * crease);
        }
    }
    return best;
}

/// An active-set method: adds the most violated plane and projects again, until none is violated. A plane that is never
/// violated costs only its test. Empty if the planes conflict, or after kMaxPivots planes.
std::optional<Vec3> project(const Vec3& desired, std::span<const CollisionPlane> planes) {
    std::vector<CollisionPlane> active;
    std::optional<Vec3> move = desired;
    for (int pivots = 0; move && pivots < kMaxPivots; ++pivots) {
        const auto worst =
            std::ranges::min_element(planes, {}, [&](const CollisionPlane& b) { return b.separation_after(*move); });
        if (worst == planes.end() || worst->separation_after(*move) >= -kTolerance) return move;
        active.push_back(*worst);
        move = nearest_on_last(desired, active);
    }
    return {};
}

}  // namespace

Vec3 nearest_allowed_move(const Vec3& desired, std::span<const CollisionPlane> planes, double max_correction) {
    std::vector<CollisionPlane> relaxed(planes.begin(), planes.end());
    for (const double share : {0.5, 0.25, 0.0, 0.0}) {
        const std::optional<Vec3> move = project(desired, relaxed);
        if (move && length(*move - desired) <= max_correction) return *move;
        for (CollisionPlane& plane : relaxed)
            if (plane.separation < 0) plane.separation *= share;
    }
    return {};
}

}  // namespace cairn
