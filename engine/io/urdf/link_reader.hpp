#pragma once

#include <map>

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
    Lump read_inertial(const XmlElement& inertial);
    Material read_contact(const XmlElement& contact);
    void read_collision(const XmlElement& collision, const Material& material, RobotLink& link);
    void read_mesh(const XmlElement& mesh, const Child& placed, bool is_concave, RobotLink& link);
    std::optional<Child> read_primitive(const XmlElement& shape, const Pose& origin);
    /// False, with a warning, if the engine would refuse it.
    bool add_part(Child child, RobotLink& link);
    [[nodiscard]] std::filesystem::path find_file(const XmlElement& mesh) const;

    std::filesystem::path file_;
    const ImportOptions& options_;
    Warnings& warnings_;
    std::map<std::filesystem::path, std::vector<Mesh>> mesh_files_;
    CopyBudget budget_;
};

}  // namespace cairn
