#pragma once

#include "world/step_view.hpp"

namespace cairn {

/// Adds the hash of the ith body, joint and manifold to their worlds' sums. Bodies are named by their local ids.
template <class Real>
struct StateHash {
    StepView<Real> view;
    Bits64* sums;

    CAIRN_KERNEL void operator()(int i) const {
        if (i < view.setting->bodies) add_body(i);
        if (i < view.setting->joints) add_joint(i);
        if (i < view.old_counts->manifolds) add_manifold(i);
    }

private:
    /// Takes values that have no padding.
    struct Digest {
        Bits64 hash;

        template <class... T>
        CAIRN_KERNEL void add(const T&... values) {
            (add_words(same_bits<std::array<std::uint32_t, sizeof(T) / 4>>(values)), ...);
        }

        template <std::size_t kWords>
        CAIRN_KERNEL void add_words(const std::array<std::uint32_t, kWords>& words) {
            for (const std::uint32_t word : words) {
                hash = (hash ^ word) * 0x9E3779B97F4A7C15ULL;
                hash = (hash ^ hash >> 32) * 0xD6E8FEB86659FD93ULL;
                hash ^= hash >> 29;
            }
        }
    };

    [[nodiscard]] CAIRN_KERNEL int local(int body) const {
        return body == kFixed ? kFixed : view.bodies.identity[body].local;
    }
    CAIRN_KERNEL void hand_in(int body, const Digest& digest) const {
        accumulate(sums[view.bodies.identity[body].world], digest.hash);
    }

    CAIRN_KERNEL void add_body(int body) const {
        const Bodies<Real>& b = view.bodies;
        const Placement<Real> place = b.placement[body];
        if (place.role == Role::Absent) return;
        Digest digest{1};
        digest.add(local(body), place.position, place.rotation, int(place.motion), int(place.role),
                   int(place.locked_turn), view.shapes[place.shape].collider.half_extents,
                   view.shapes[place.shape].friction, view.shapes[place.shape].restitution, b.velocity[body],
                   b.load[body], b.inverse_mass[body], b.surface_velocity[body], b.traits[body],
                   int(b.locked_travel[body]), b.identity[body].layers, b.identity[body].mask, b.rest[body],
                   view.gravity[b.identity[body].world]);
        hand_in(body, digest);
    }

    CAIRN_KERNEL void add_joint(int joint) const {
        const Joints<Real>& j = view.joints;
        const JointHeader header = j.header[joint];
        if (header.a == kFixed && header.b == kFixed) return;
        Digest digest{2};
        digest.add(local(header.a), local(header.b), int(header.kind), int(header.locked), header.drive_rows,
                   j.anchors[joint], j.axes[joint], j.forces[joint], j.memory[joint]);
        for (int k = 0; k < kCoordinates; ++k) {
            if (header.rows_of(k) != 0) digest.add(j.drives[joint][k], j.drive_forces[joint][k]);
            if (header.kind == JointKind::Custom && header.locks(k)) digest.add(j.equations[joint][k]);
        }
        if (header.kind == JointKind::Gear) digest.add(j.gearing[joint].ratio, j.gearing[joint].error);
        hand_in(header.a == kFixed ? header.b : header.a, digest);
    }

    CAIRN_KERNEL void add_manifold(int manifold) const {
        const Manifolds<Real>& m = view.old_manifolds;
        const ManifoldHeader header = m.header[manifold];
        if (header.count == 0) return;
        const PairKey key = view.old_pairs.keys[header.pair];
        Digest digest{3};
        digest.add(local(key.a), local(key.b), key.child_a, key.child_b, int(header.count), header.tag, header.burden,
                   view.old_pairs.axis[header.pair], m.points[manifold], m.forces[manifold]);
        hand_in(key.a, digest);
    }
};

}  // namespace cairn
