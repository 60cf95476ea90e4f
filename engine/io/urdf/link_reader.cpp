#include "io/urdf/link_reader.hpp"

#include <cairn/error.hpp>
#include <cairn/mesh_file.hpp>
#include <numbers>

#include "io/affine.hpp"
#include "io/input_file.hpp"
#include "io/meshes/mesh_formats.hpp"
#include "io/spelling.hpp"

namespace cairn {
namespace {

using Path = std::filesystem::path;

/// A closed mesh that fills less of its hull than this is worth a warning.
constexpr double kLeastFill = 0.8;

std::string subject(const RobotLink& link) {
    return "link " + in_quotes(link.name);
}

RobotPart& add_part(Child child, const Lump& solid, RobotLink& link) {
    const Lump placed = solid.moved({child.position, child.rotation});
    return link.parts.emplace_back(RobotPart{std::move(child), placed});
}

double volume_of(const Mesh& mesh) {
    double sum = 0;
    const auto at = [&](std::uint32_t corner) { return mesh.vertices[corner] - mesh.vertices[0]; };
    for (const auto& [a, b, c] : mesh.triangles) sum += dot(at(a), cross(at(b), at(c)));
    return std::abs(sum) / 6;
}

/// Where "package/rest" might be. A package's folder often has another name, so each is tried without it too.
std::vector<Path> places_for(std::string_view reference, const Path& file, std::vector<Path> folders) {
    std::error_code ignored;
    for (Path folder = absolute(file, ignored).lexically_normal(); folder.has_relative_path();) {
        folders.push_back(folder = folder.parent_path());
    }
    std::vector<Path> places;
    for (const std::string_view rest : {reference, reference.substr(reference.find('/') + 1)}) {
        for (const Path& folder : folders) places.push_back(path_beside(folder / "", rest));
    }
    return places;
}

}  // namespace

Pose read_origin(const XmlElement& owner, Warnings& warnings) {
    const XmlElement* origin = owner.find("origin");
    if (origin == nullptr) return {};
    origin->expect_only({"xyz", "rpy", "quat_xyzw"}, warnings);
    const Vec3 position = origin->vector("xyz", Vec3{});
    if (origin->attribute("quat_xyzw") != nullptr) {
        const std::vector<double> q = origin->numbers("quat_xyzw");
        const Quat rotation = q.size() == 4 ? normalised({q[0], q[1], q[2], q[3]}) : Quat{0, 0, 0, 0};
        if (!std::isfinite(rotation.w) || rotation == Quat{0, 0, 0, 0}) origin->fail("quat_xyzw: this is no rotation");
        return {position, rotation};
    }
    const Vec3 rpy = origin->vector("rpy", Vec3{});
    if (!(length(rpy) < 1e6)) origin->fail("rpy: these angles are too large");
    return {position,
            rotation_about({0, 0, 1}, rpy.z) * rotation_about({0, 1, 0}, rpy.y) * rotation_about({1, 0, 0}, rpy.x)};
}

RobotLink LinkReader::read(const XmlElement& element) {
    element.expect_only({"name", "inertial", "collision", "visual", "contact", "material"}, warnings_);
    RobotLink link{.name = element.text("name")};
    if (const XmlElement* inertial = element.find("inertial")) link.inertial = read_inertial(*inertial);
    const XmlElement* contact = element.find("contact");
    const Material material = contact != nullptr ? read_contact(*contact) : Material{};
    for (const XmlElement& child : element.children) {
        if (child.name == "collision") read_collision(child, material, link);
    }
    for (const XmlElement& child : element.children) {
        const XmlElement* geometry = child.name == "visual" && link.parts.empty() ? child.find("geometry") : nullptr;
        if (geometry == nullptr || geometry->children.empty()) continue;
        const std::optional<Child> visual = read_primitive(geometry->children[0], read_origin(child, warnings_));
        if (visual && solid_of(visual->geometry, link)) link.visuals.push_back(*visual);
    }
    return link;
}

Lump LinkReader::read_inertial(const XmlElement& inertial) {
    inertial.expect_only({"origin", "mass", "inertia"}, warnings_);
    const double mass = inertial.at("mass").number("value");
    if (mass < 0) inertial.at("mass").fail("value: must not be negative");
    const Pose origin = read_origin(inertial, warnings_);
    const XmlElement* tensor = inertial.find("inertia");
    if (mass == 0 || tensor == nullptr) return {mass, origin};
    tensor->expect_only({"ixx", "iyy", "izz", "ixy", "ixz", "iyz"}, warnings_);
    const Vec3 diagonal{tensor->number("ixx"), tensor->number("iyy"), tensor->number("izz")};
    const Vec3 products{tensor->number("iyz", 0), tensor->number("ixz", 0), tensor->number("ixy", 0)};
    return products == Vec3{} ? Lump{mass, origin, diagonal} : lump_of(mass, diagonal, products).moved(origin);
}

// Bullet's extension.
Material LinkReader::read_contact(const XmlElement& contact) {
    contact.expect_only({"lateral_friction", "rolling_friction", "restitution"}, warnings_);
    Material material;
    if (const XmlElement* found = contact.find("lateral_friction")) material.friction = found->number("value");
    if (const XmlElement* found = contact.find("rolling_friction"))
        material.rolling_resistance = found->number("value");
    if (const XmlElement* found = contact.find("restitution")) material.restitution = found->number("value");
    return material;
}

void LinkReader::read_collision(const XmlElement& collision, const Material& material, RobotLink& link) {
    collision.expect_only({"name", "concave", "origin", "geometry", "material"}, warnings_);
    const XmlElement& geometry = collision.at("geometry");
    geometry.expect_only({"name", "box", "sphere", "cylinder", "capsule", "mesh"}, warnings_);
    const Pose origin = read_origin(collision, warnings_);
    const std::string* concave = collision.attribute("concave");
    for (const XmlElement& shape : geometry.children) {
        if (shape.name == "mesh") {
            const bool is_concave = concave != nullptr && *concave != "no" && *concave != "false";
            read_mesh(shape, {{}, origin.position, origin.rotation, material}, is_concave, link);
        } else if (std::optional<Child> child = read_primitive(shape, origin)) {
            child->material = material;
            if (const auto solid = solid_of(child->geometry, link)) add_part(*child, *solid, link);
        }
    }
}

std::optional<Child> LinkReader::read_primitive(const XmlElement& shape, const Pose& origin) {
    if (shape.name == "box") return Child{Box{0.5 * shape.vector("size")}, origin.position, origin.rotation};
    if (shape.name == "sphere") return Child{Sphere{shape.number("radius")}, origin.position};
    if (shape.name != "cylinder" && shape.name != "capsule") return std::nullopt;
    const double radius = shape.number("radius");
    const double half = shape.number("length") / 2;
    // URDF's lie along z, and Cairn's along y.
    return Child{shape.name == "capsule" ? Geometry{Capsule{radius, half}} : Geometry{Cylinder{radius, half}},
                 origin.position, origin.rotation * rotation_about({1, 0, 0}, std::numbers::pi / 2)};
}

void LinkReader::read_mesh(const XmlElement& mesh, const Child& placed, bool is_concave, RobotLink& link) {
    mesh.expect_only({"filename", "scale"}, warnings_);
    if (!is_mesh_format(path_beside({}, mesh.text("filename")))) {
        return warnings_.add(subject(link), "a collision mesh that is not OBJ, STL or glTF is left out; convert it");
    }
    for (Piece& piece : pieces_of(mesh, find_file(mesh))) {
        Child child = placed;
        child.geometry = piece.hull;
        if (!budget_.spend(child.geometry)) mesh.fail(CopyBudget::kFault);
        if (!piece.solid) piece.solid = solid_of(child.geometry, link);
        if (!piece.solid) continue;
        RobotPart& part = add_part(std::move(child), *piece.solid, link);
        if (piece.mesh.triangles.empty()) continue;
        if (is_concave) {
            part.concave = piece.mesh;
        } else if (volume_of(piece.mesh) * BodyDef{}.density < kLeastFill * piece.solid->mass) {
            warnings_.add(subject(link), "a concave mesh collides as its convex hull");
        }
    }
}

std::vector<LinkReader::Piece>& LinkReader::pieces_of(const XmlElement& mesh, const Path& path) {
    const bool is_even = mesh.attribute("scale") != nullptr && mesh.numbers("scale").size() == 1;
    const Vec3 scale = is_even ? mesh.number("scale") * Vec3{1, 1, 1} : mesh.vector("scale", Vec3{1, 1, 1});
    std::vector<Piece>& pieces = pieces_[{path, scale.x, scale.y, scale.z}];
    if (!pieces.empty()) return pieces;
    try {
        if (!mesh_files_.contains(path)) mesh_files_.emplace(path, read_mesh_parts(path));
    } catch (const Error& error) {
        mesh.fail(error.what());
    }
    for (const Mesh& given : mesh_files_.at(path)) {
        if (!budget_.spend(given)) mesh.fail(CopyBudget::kFault);
        Piece& piece = pieces.emplace_back();
        piece.mesh = transformed(given, affine_of({}, scale));
        piece.hull = hull_of(piece.mesh);
    }
    return pieces;
}

std::optional<Lump> LinkReader::solid_of(const Geometry& geometry, const RobotLink& link) {
    try {
        return lump_of(geometry);
    } catch (const Error& error) {
        if (error.kind() != Error::Kind::BadInput) throw;
        warnings_.add(subject(link), std::string("a shape is left out: ") + error.what());
        return std::nullopt;
    }
}

Path LinkReader::find_file(const XmlElement& mesh) const {
    const std::string& name = mesh.text("filename");
    const std::size_t colon = name.find("://");
    if (colon == std::string::npos) return path_beside(file_, name);
    const std::string scheme = name.substr(0, colon);
    if (scheme != "package" && scheme != "model" && scheme != "file") {
        mesh.fail("filename: only paths, package://, model:// and file:// are read, and this is " + in_quotes(name));
    }
    for (const std::string& rest : {name.substr(colon + 3), percent_decoded(name.substr(colon + 3))}) {
        const std::vector<Path> places =
            scheme == "file" ? std::vector{path_beside(file_, rest)} : places_for(rest, file_, options_.package_paths);
        for (const Path& place : places) {
            if (std::error_code ignored; is_regular_file(place, ignored)) return place;
        }
    }
    mesh.fail(name + " was not found" +
              (scheme == "file" ? "" : " in any folder above this file; give its package's folder as a package path"));
}

}  // namespace cairn
