// The narrow phase's data.
#pragma once

#include <array>
#include <cstdint>

#include "geometry/collision/contact_patch.hpp"
#include "lcp/graph.hpp"

namespace cairn {

/// A pair's contact points, as ContactPatch has them. The normal is the pair's axis.
template <class Real>
struct ManifoldPoints {
    Quaternion<Real> rotation;  // of a in b's frame, when the points were found
    Vector3<Real> position;
    Real lead;  // how far into the step that was: the time of impact, for a fast pair
    std::array<ContactPoint<Real>, kMaxPoints> points;

    /// A copy that reads only the first few points.
    [[nodiscard]] CAIRN_KERNEL ManifoldPoints first(int count) const {
        ManifoldPoints copy{rotation, position, lead, {}};
        CAIRN_UNROLL
        for (int k = 0; k < kMaxPoints; ++k) copy.points[k] = k < count ? points[k] : ContactPoint<Real>{};
        return copy;
    }
};

/// The last substep's impulses, divided by its length. Those of friction are also divided by their coefficients.
template <class Real>
struct ContactForces {
    alignas(Vector4<Real>) std::array<Real, kMaxPoints> normal;
    Vector4<Real> sliding;  // in the world's frame; w is the twist about the normal
    Vector4<Real> rolling;
};

/// Noted only where a body asks.
enum class Touch : std::uint8_t { None, Contact, SensorA, SensorB };

/// What a contact carried in the last step.
struct Burden {
    float force;
    float acceleration;  // that this force alone would give its rows
};

struct alignas(4) ManifoldHeader {
    int pair;
    std::int16_t count;  // of points; may be 0
    std::uint8_t on_face_of_b;
    Touch touch;
    ColourTag tag;
    Burden burden;

    [[nodiscard]] CAIRN_KERNEL bool was_pressed() const { return count > 0 && burden.force > 0; }
};

/// One for each pair that is near, in order of how they were made and then of their pairs.
template <class Real>
struct Manifolds {
    ManifoldHeader* header;
    ManifoldPoints<Real>* points;
    ContactForces<Real>* forces;
};

/// A pair that gets a manifold.
struct alignas(8) NearPair {
    int pair;
    int old_manifold;
};

struct NarrowPhase {
    std::int8_t* treatment;  // for each pair
    NearPair* near;          // for each manifold
};

}  // namespace cairn
