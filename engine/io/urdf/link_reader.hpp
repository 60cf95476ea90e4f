#pragma once

#include <map>
#include <tuple>

#include "io/copy_budget.hpp"
#include "io/urdf/robot.hpp"

namespace cairn {

/// The pose that an element's <origin> gives.
Pose read_origin(const XmlElement& owner, Warnings& warnings);

/// Reads <link> elements, and the mesh files that they name.
class LinkReader {
public:
    LinkReader(std::filesystem::path file, const ImportOptions& options, Warnings& warnings)
        : file_(std::move(file)), options_(options), warnings_(warnings) {}

    RobotLink read(const XmlElement& element);

private:
    /// One object of a mesh file, at one scale.
    struct MeshObject {
        Mesh mesh;
        Hull hull;
        std::optional<MassPart> solid{};  ///< The hull's mass, computed when a link first uses it.
    };

    MassPart read_inertial(const XmlElement& inertial);
    Material read_contact(const XmlElement& contact);
    void read_collision(const XmlElement& collision, const Material& material, RobotLink& link);
    void read_visual(const XmlElement& visual, RobotLink& link);
    void read_mesh(const XmlElement& mesh, const Child& placed, bool is_concave, RobotLink& link);
    std::vector<MeshObject>& objects_of(const XmlElement& mesh, const std::filesystem::path& path);
    std::optional<Child> read_primitive(const XmlElement& shape, const Pose& origin);
    /// The shape's mass at the default density. Empty, with a warning, if the engine would refuse the shape.
    std::optional<MassPart> solid_of(const Geometry& geometry, const RobotLink& link);
    std::filesystem::path find_file(const XmlElement& mesh);
    /// Finds the file of a package:// path, given what follows the "://".
    std::optional<std::filesystem::path> find_in_package(std::string_view reference);

    std::filesystem::path file_;
    const ImportOptions& options_;
    Warnings& warnings_;
    std::map<std::filesystem::path, std::vector<Mesh>> mesh_files_;
    std::map<std::tuple<std::filesystem::path, double, double, double>, std::vector<MeshObject>> objects_;
    CopyBudget budget_;
};

}  // namespace cairn
