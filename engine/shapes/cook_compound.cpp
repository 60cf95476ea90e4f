// Cooks a compound: flattens nested compounds into one list of convex children, and sums their mass properties.
#include "checks/checks.hpp"
#include "shapes/cooking.hpp"
#include "shapes/mass_properties.hpp"

namespace cairn::cooking {
namespace {

constexpr std::size_t kMostChildren = 1 << 16;

/// Gathers the convex children of nested compounds, in the outermost's frame.
struct Flattening {
    std::vector<CookedChild> children;
    std::vector<double> densities;

    void add(const Compound& compound, const CookedChild& parent, double density, int depth) {
        check_count("children", compound.children.size());
        for (std::size_t i = 0; i < compound.children.size(); ++i) {
            CookedChild placed = parent;
            if (depth == 0) placed.number = static_cast<int>(i);
            check::item("children", i, [&] { add(compound.children[i], placed, density, depth); });
        }
    }

    void add(const Child& child, CookedChild placed, double density, int depth) {
        placed.pose = placed.pose * Transform<double>{check::rotation("rotation", child.rotation),
                                                      check::vector("position", child.position, kLargestSize)};
        density *= check::within("relative_density", child.relative_density, 1e-9, 1e9);
        if (child.material) check_material(*child.material);
        if (child.material) placed.material = child.material;
        if (child.filter) placed.filter = child.filter;
        if (const auto* inner = std::get_if<Compound>(&child.geometry)) return add(*inner, placed, density, depth + 1);
        if (children.size() == kMostChildren)
            reject("geometry", "a compound has at most " + std::to_string(kMostChildren) + " children in all");
        placed.geometry = std::make_shared<const CookedGeometry>(cook(child.geometry));
        if (!placed.geometry->is_solid())
            reject("geometry", "a compound's children must be convex and finite; give this one a body of its own");
        placed.pose = placed.pose * placed.geometry->frame;
        children.push_back(placed);
        densities.push_back(density);
    }
};

}  // namespace

void check_nesting(const Geometry& geometry, int depth) {
    const auto* compound = std::get_if<Compound>(&geometry);
    if (compound == nullptr) return;
    if (depth == kMostNesting) reject("children", "compounds nest at most " + std::to_string(kMostNesting) + " deep");
    for (const Child& child : compound->children) check_nesting(child.geometry, depth + 1);
}

CookedGeometry cook_shape(const Compound& compound) {
    Flattening flat;
    flat.add(compound, {}, 1, 0);
    std::vector<SolidMeasures> solids;
    for (std::size_t i = 0; i < flat.children.size(); ++i) {
        const CookedChild& child = flat.children[i];
        solids.push_back({child.geometry->volume * flat.densities[i], child.pose, child.geometry->unit_inertia});
    }
    const SolidMeasures whole = mass_properties(solids);
    return reframed({.volume = whole.volume, .unit_inertia = whole.unit_inertia, .children = std::move(flat.children)},
                    whole.frame);
}

}  // namespace cairn::cooking

namespace cairn {

CookedGeometry reframed(const CookedGeometry& geometry, const Transform<double>& frame) {
    CookedGeometry result{.frame = frame,
                          .volume = geometry.volume,
                          .unit_inertia = geometry.unit_inertia,
                          .children = geometry.children};
    if (result.children.empty()) result.children.push_back({std::make_shared<const CookedGeometry>(geometry)});
    Collider<double>& whole = result.collider;
    whole.kind = ShapeKind::Compound;
    for (CookedChild& child : result.children) {
        const Collider<double>& part = child.geometry->collider;
        child.pose = inverse(frame) * geometry.frame * child.pose;
        const Vector3<double> half = rotated_extents(part.half_extents, child.pose.rotation);
        whole.half_extents = greater_each(whole.half_extents, abs_each(child.pose.position) + half);
        whole.outer_radius = greater(whole.outer_radius, length(child.pose.position) + part.outer_radius);
        whole.inner_radius = greater(whole.inner_radius, part.inner_radius);
    }
    whole.spin_radius = whole.outer_radius;
    return result;
}

}  // namespace cairn
