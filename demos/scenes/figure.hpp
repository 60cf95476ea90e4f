// The jointed figure of ragdolls.cpp.
#pragma once

#include <cairn/scene.hpp>

namespace cairn::scenes {

inline constexpr int kPartsInFigure = 11;

struct PartShapes {
    std::size_t pelvis, chest, leg, arm, head;
};

PartShapes add_part_shapes(Scene& scene);
/// Standing on `feet` and facing along z, with its arms out.
void add_figure(Scene& scene, const PartShapes& shapes, const Vec3& feet);

}  // namespace cairn::scenes
