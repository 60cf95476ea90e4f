#include "reports/state_hash.hpp"

#include "compute/launch.hpp"

namespace cairn {
namespace {

struct Digest {
    Bits64 hash;

    /// Takes values that have no padding.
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

    CAIRN_KERNEL void add_bytes(const std::byte* bytes, std::size_t count) {
        for (std::size_t i = 0; i < count; ++i) add(std::uint32_t(bytes[i]));
    }
};

template <class Real>
struct WorldSums {
    StateView<Real> view;
    Bits64* sums;

    [[nodiscard]] CAIRN_KERNEL int local(int body) const {
        return body == kFixed ? kFixed : view.bodies.identity[body].local;
    }

    CAIRN_KERNEL void add_to_world_of(int body, const Digest& digest) const {
        accumulate(sums[view.bodies.identity[body].world], digest.hash);
    }
};

template <class Real>
struct HashState {
    WorldSums<Real> worlds;

    CAIRN_KERNEL void operator()(int i) const {
        const StateView<Real>& view = worlds.view;
        if (i < view.settings->bodies) add_body(view, i);
        if (i < view.settings->joints) add_joint(view.joints, i);
        if (i < view.contacts.counts->manifolds) add_manifold(view.contacts, i);
    }

private:
    CAIRN_KERNEL void add_body(const StateView<Real>& view, int body) const {
        const ConstBodies<Real>& b = view.bodies;
        const Placement<Real> place = b.placement[body];
        if (place.role == Role::Absent) return;
        const Shape<Real>& shape = view.shapes[place.shape];
        Digest digest{1};
        digest.add(worlds.local(body), place.position, place.rotation, int(place.motion), int(place.role),
                   int(place.locked_rotation), shape.collider.half_extents, shape.friction, shape.restitution,
                   b.velocity[body], b.input[body], b.inverse_mass[body], b.surface_velocity[body],
                   b.coefficients[body], int(b.locked_translation[body]), b.identity[body].layers,
                   b.identity[body].mask, b.sleep[body].slow_time, b.substeps[body], b.sleep[body].status,
                   view.gravity[b.identity[body].world]);
        worlds.add_to_world_of(body, digest);
    }

    CAIRN_KERNEL void add_joint(const ConstJoints<Real>& j, int joint) const {
        const JointHeader header = j.header[joint];
        if (header.a == kFixed && header.b == kFixed) return;
        Digest digest{2};
        digest.add(worlds.local(header.a), worlds.local(header.b), int(header.kind), int(header.locked),
                   unsigned(header.drive_rows), j.anchors[joint], j.axes[joint], j.forces[joint], j.history[joint]);
        for (int k = 0; k < kCoordinates; ++k) {
            if (header.has_drive(k)) digest.add(j.drives[joint][k], j.drive_forces[joint][k]);
            if (header.kind == JointKind::Custom && header.locks(k)) digest.add(j.equations[joint][k]);
        }
        if (header.kind == JointKind::Gear) digest.add(j.gearing[joint].ratio, j.gearing[joint].error);
        worlds.add_to_world_of(header.a == kFixed ? header.b : header.a, digest);
    }

    CAIRN_KERNEL void add_manifold(const ConstPairList<Real>& list, int manifold) const {
        const ConstManifolds<Real>& m = list.manifolds;
        const ManifoldHeader header = m.header[manifold];
        if (header.count == 0) return;
        const PairKey key = list.pairs.keys[header.pair];
        Digest digest{3};
        digest.add(worlds.local(key.a), worlds.local(key.b), key.child_a, key.child_b, int(header.count), header.tag,
                   header.load, list.pairs.axis[header.pair], m.points[manifold], m.forces[manifold]);
        worlds.add_to_world_of(key.a, digest);
    }
};

template <class Real>
struct HashColumn {
    WorldSums<Real> worlds;
    RowOwner owner;
    const std::byte* data;
    std::size_t item_bytes;
    Digest of_name, of_initial;

    CAIRN_KERNEL void operator()(int row) const {
        Digest digest = of_name;
        digest.add_bytes(data + row * item_bytes, item_bytes);
        if (digest.hash == of_initial.hash) return;
        if (owner == RowOwner::Body) {
            digest.add(worlds.local(row));
            if (worlds.view.bodies.placement[row].role != Role::Absent) worlds.add_to_world_of(row, digest);
        } else if (owner == RowOwner::Joint) {
            const JointHeader header = worlds.view.joints.header[row];
            digest.add(worlds.local(header.a), worlds.local(header.b));
            if (header.a != header.b) worlds.add_to_world_of(header.a == kFixed ? header.b : header.a, digest);
        } else {
            digest.add(row);
            accumulate(worlds.sums[0], digest.hash);
        }
    }
};

}  // namespace

template <class Real>
void hash_state(Device& device, const StateView<Real>& view, Bits64* sums) {
    const Capacities& capacities = view.capacities;
    for_each(device, std::max({capacities.bodies, capacities.joints, capacities.manifolds, 1}),
             HashState<Real>{{view, sums}});
}

template <class Real>
void hash_column(Device& device, const StateView<Real>& view, const HashedColumn& column, Bits64* sums) {
    Digest of_name{4};
    of_name.add_bytes(reinterpret_cast<const std::byte*>(column.name.data()), column.name.size());
    Digest of_initial = of_name;
    of_initial.add_bytes(column.initial.data(), column.initial.size());
    for_each(device, column.rows,
             HashColumn<Real>{{view, sums}, column.owner, column.data, column.initial.size(), of_name, of_initial});
}

template void hash_state(Device&, const StateView<float>&, Bits64*);
template void hash_state(Device&, const StateView<double>&, Bits64*);
template void hash_column(Device&, const StateView<float>&, const HashedColumn&, Bits64*);
template void hash_column(Device&, const StateView<double>&, const HashedColumn&, Bits64*);

}  // namespace cairn
