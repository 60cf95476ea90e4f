// The bends of a height field's edges and corners, as shapes/packed_triangle.hpp defines them. A mesh stores its own,
// but a grid's are worked out from the samples nearby, for the few contacts that need them.
#pragma once

#include "geometry/grid_view.hpp"
#include "shapes/packed_triangle.hpp"

namespace cairn {

/// The six edges at one corner of a triangle, or spokes, and the six faces between them. They are numbered
/// anticlockwise seen from above: face 0 is the triangle itself, spoke 0 is its edge that leaves the corner, and face k
/// lies between spokes k and k + 1. Some are missing at the field's boundary, and at its holes.
template <class Real>
class GridFan {
public:
    CAIRN_KERNEL GridFan(const GridView& grid, const GridView::Triangle& triangle, int corner)
        : grid_(grid),
          centre_(triangle.cell + triangle.offset(corner)),
          height_(grid.height(centre_)),
          first_(2 * corner + 5 * triangle.half) {}

    /// Of spoke 0.
    [[nodiscard]] CAIRN_KERNEL Real edge_bend() const {
        const Spoke own = spoke(0);
        return bend_at(own, face(own, spoke(1)), face(spoke(5), own));
    }

    [[nodiscard]] CAIRN_KERNEL Real corner_bend() const {
        Spoke from = spoke(0);
        Face before = face(spoke(5), from);
        Vector3<Real> own_normal{};
        Real own_sharpest = -1;
        Real sharpest = -1;
        Real least_cosine = 1;
        for (int k = 0; k < kSpokes; ++k) {
            const Spoke to = spoke(k + 1);
            const Face after = face(from, to);
            if (k == 0) own_normal = after.normal;
            if (after.exists) least_cosine = lesser(least_cosine, dot(own_normal, after.normal));
            if (from.exists) sharpest = greater(sharpest, bend_at(from, after, before));
            if (k == 1) own_sharpest = sharpest;
            from = to;
            before = after;
        }
        return cairn::corner_bend(own_sharpest, sharpest, least_cosine);
    }

    /// The direction of the spoke that leads most directly away from the triangle.
    [[nodiscard]] CAIRN_KERNEL Vector3<Real> outgoing_edge() const {
        Vector3<Real> outgoing = normalised(spoke(0).vector);
        const Vector3<Real> inward = outgoing + normalised(spoke(1).vector);
        for (int k = 2; k < kSpokes; ++k) {
            const Spoke other = spoke(k);
            if (!other.exists) continue;
            const Vector3<Real> way = normalised(other.vector);
            if (dot(way, inward) < dot(outgoing, inward)) outgoing = way;
        }
        return outgoing;
    }

private:
    static constexpr int kSpokes = 6;

    struct Spoke {
        Vector3<Real> vector;
        bool exists;
        bool leads_face;  // the face of the same number exists
    };

    struct Face {
        Vector3<Real> normal;
        bool exists;
    };

    [[nodiscard]] CAIRN_KERNEL Spoke spoke(int k) const {
        // In columns and rows, the six ways are (0, 1), (1, 0), (1, −1), (0, −1), (−1, 0) and (−1, 1).
        const int way = (first_ + k) % kSpokes;
        const GridPoint step{int(way == 1 || way == 2) - int(way == 4 || way == 5),
                             int(way == 0 || way == 5) - int(way == 2 || way == 3)};
        const bool leads_face = has_face(way);
        if (!leads_face && !has_face((way + kSpokes - 1) % kSpokes)) return {{}, false, false};
        return {vector_cast<Real>(grid_.point(step, grid_.height(centre_ + step) - height_)), true, leads_face};
    }

    // The one between this way and the next.
    [[nodiscard]] CAIRN_KERNEL bool has_face(int way) const {
        return grid_.has_cell(centre_ + GridPoint{-int(way >= 3), -int(way >= 1 && way <= 3)});
    }

    CAIRN_KERNEL static Face face(const Spoke& from, const Spoke& to) {
        if (!from.leads_face) return {{}, false};
        return {normalised(cross(from.vector, to.vector)), true};
    }

    CAIRN_KERNEL static Real bend_at(const Spoke& edge, const Face& left, const Face& right) {
        if (!left.exists || !right.exists) return kBoundaryBend<Real>;
        const Real bend = length(left.normal - right.normal) / 2;
        return dot(cross(edge.vector, left.normal), right.normal) < 0 ? -bend : bend;
    }

    const GridView& grid_;
    GridPoint centre_;
    double height_;
    int first_;  // the way of spoke 0
};

}  // namespace cairn
