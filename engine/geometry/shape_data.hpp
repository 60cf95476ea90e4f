// What the host keeps of a shape.
#pragma once

#include <memory>

#include "geometry/part_tree.hpp"

namespace cairn {

/// A geometry and all that is made from it. It never changes, so shapes and snapshots share it.
struct ShapeData {
    std::shared_ptr<const Geometry> source;
    bool is_reframed;  // for a body that was given its centre or inertia
    CookedGeometry cooked;
    std::vector<Bounds> nodes = build_part_tree(cooked);

    static std::shared_ptr<const ShapeData> of(const Geometry& geometry) {
        // Cooking comes first, since it refuses a nest that is too deep to copy.
        CookedGeometry cooked = cook(geometry);
        return std::shared_ptr<const ShapeData>(
            new ShapeData{std::make_shared<const Geometry>(geometry), false, std::move(cooked)});
    }

    [[nodiscard]] std::shared_ptr<const ShapeData> with_frame(const Transform<double>& other) const {
        return std::shared_ptr<const ShapeData>(new ShapeData{source, true, reframed(cooked, other)});
    }
};

}  // namespace cairn
