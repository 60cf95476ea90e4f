#include "scenes/parts.hpp"

#include <utility>

#include "math/functions.hpp"

namespace cairn::scenes {

double sine(double angle) {
    return sine_cosine(angle).sine;
}

double cosine(double angle) {
    return sine_cosine(angle).cosine;
}

Quat pointing(const Vec3& direction) {
    const Vec3 halfway = kY + 1 / length(direction) * direction;
    const Vec3 unit = 1 / length(halfway) * halfway;
    return {unit.z, 0, -unit.x, unit.y};
}

Child block(const Vec3& low, const Vec3& high) {
    return {Box{0.5 * (high - low)}, 0.5 * (low + high)};
}

Child rod(const Vec3& from, const Vec3& to, double radius) {
    return {Capsule{radius, length(to - from) / 2}, 0.5 * (from + to), pointing(to.y < from.y ? from - to : to - from)};
}

void add_ground(Scene& scene) {
    add_static_body(scene, add_shape(scene, "ground", Plane{}), {});
}

std::size_t add_structure(Scene& scene, const std::string& name, std::vector<Child> parts, const Material& material) {
    const std::size_t body = add_static_body(scene, add_shape(scene, name, Compound{std::move(parts)}), {});
    scene.bodies[body].name = name;
    scene.bodies[body].material = material;
    return body;
}

std::size_t add_part(Scene& scene, const Child& part, double mass) {
    const std::size_t body = add_body(scene, add_shape(scene, "", part.geometry), part.position, part.rotation);
    scene.bodies[body].def.mass = mass;
    return body;
}

}  // namespace cairn::scenes
