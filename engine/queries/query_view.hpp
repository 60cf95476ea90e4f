// What a query can see: pointers to the device's arrays, or to the host's copies of them.
#pragma once

#include <cairn/query.hpp>

#include "world/bodies.hpp"
#include "world/shapes.hpp"

namespace cairn {

/// A test that only the host can make.
struct Veto {
    virtual ~Veto() = default;
    [[nodiscard]] virtual bool accepts(int body) const = 0;
};

struct BodyFilter {
    std::uint32_t mask;
    int ignore;
    unsigned motions;  // a bit for each Motion
    bool sensors;
    const Veto* veto;  // or null
};

/// As Hit, with indices.
struct Finding {
    int body = -1;
    int part = 0;
    Vector3<double> point{}, normal{};
    double distance = 0;

    [[nodiscard]] CAIRN_KERNEL bool precedes(const Finding& other) const {
        if (distance != other.distance) return distance < other.distance;
        return other.body < 0 || (body != other.body ? body < other.body : part < other.part);
    }
};

template <class Real>
struct QueryView {
    Shapes<Real> shapes;
    const Placement<Real>* placement;
    const Identity* identity;
    Bounds* nodes;  // of one tree over all the bodies, fitted to them where they are
    int* leaves;
    int leaf_count;
    const int* strays;  // bodies that have been edited since
    int stray_count;

    [[nodiscard]] CAIRN_KERNEL Tree tree() const { return {nodes, leaf_count}; }

    [[nodiscard]] CAIRN_KERNEL bool passes(int body, const BodyFilter& filter) const {
        const Placement<Real>& place = placement[body];
        if (place.role == Role::Absent || (place.role == Role::Sensor && !filter.sensors)) return false;
        const bool passes = body != filter.ignore && (filter.motions >> int(place.motion) & 1) != 0 &&
                            (identity[body].layers & filter.mask) != 0;
#ifndef __CUDA_ARCH__
        if (passes && filter.veto != nullptr) return filter.veto->accepts(body);
#endif
        return passes;
    }

    /// Calls visit(body) once for each stray, and each body whose leaf search(tree, visit_leaf) finds.
    template <class Search, class Visit>
    CAIRN_KERNEL void for_each_body(const BodyFilter& filter, const Search& search, const Visit& visit) const {
        const auto visit_leaf = [&](int leaf) {
            const int body = leaves[leaf];
            for (int i = 0; i < stray_count; ++i) {
                if (strays[i] == body) return;
            }
            if (passes(body, filter)) visit(body);
        };
#ifndef __CUDA_ARCH__
        for (int i = 0; i < stray_count; ++i) {
            if (passes(strays[i], filter)) visit(strays[i]);
        }
#endif
        search(tree(), visit_leaf);
    }
};

/// The box that holds a body where it is.
template <class Real>
CAIRN_KERNEL Bounds bounds_of(const Shapes<Real>& shapes, const Placement<Real>& place) {
    if (place.role == Role::Absent) return Bounds::empty();
    return Bounds::around(place.position,
                          vector_cast<float>(half_extents(shapes[place.shape].collider, place.rotation)) * 1.00001F);
}

}  // namespace cairn
