#include "conversion.hpp"

namespace cairn::c {
namespace {

// More than the engine allows, which then gives its own limit. This one only stops a compound that holds itself.
constexpr int kMaxNesting = 64;

template <cairn_geometry_type Type, class Cpp>
constexpr bool kNames = std::is_same_v<std::variant_alternative_t<Type, Geometry>, Cpp>;

static_assert(kNames<CAIRN_GEOMETRY_BOX, Box> && kNames<CAIRN_GEOMETRY_SPHERE, Sphere> &&
              kNames<CAIRN_GEOMETRY_CAPSULE, Capsule> && kNames<CAIRN_GEOMETRY_CYLINDER, Cylinder> &&
              kNames<CAIRN_GEOMETRY_HULL, Hull> && kNames<CAIRN_GEOMETRY_MESH, Mesh> &&
              kNames<CAIRN_GEOMETRY_HEIGHT_FIELD, HeightField> && kNames<CAIRN_GEOMETRY_PLANE, Plane> &&
              kNames<CAIRN_GEOMETRY_COMPOUND, Compound>);

/// A geometry of each type, with its defaults.
template <class... Types>
std::array<Geometry, sizeof...(Types)> one_of_each(const std::variant<Types...>& /*any*/) {
    return {Types{}...};
}

}  // namespace

template <>
cairn_geometry defaults<Geometry>() {
    cairn_geometry c{};
    for (const Geometry& geometry : one_of_each(Geometry{})) Writer().write(c, geometry);
    c.type = CAIRN_GEOMETRY_BOX;
    return c;
}

void check_struct_size(std::size_t size, std::size_t own_size) {
    if (size > sizeof size && size % sizeof size == 0 && size <= own_size) return;
    refuse(".struct_size", "is " + std::to_string(size) + ", and this library's is " + std::to_string(own_size) +
                               "; set it to the struct's sizeof" +
                               (size > own_size ? ", and use a library that is as new as your header" : ""));
}

void Reader::read_geometry(const cairn_geometry& c, Geometry& cpp) {
    if (c.type < 0 || std::size_t(c.type) >= std::variant_size_v<Geometry>)
        refuse(".type", std::to_string(c.type) + " is not a cairn_geometry_type");
    if (++nesting_ > kMaxNesting) refuse("", "compounds nest too deep; does one hold itself?");
    cpp = std::move(one_of_each(cpp)[c.type]);
    std::visit([&](auto& geometry) { read(c, geometry); }, cpp);
    --nesting_;
}

}  // namespace cairn::c
