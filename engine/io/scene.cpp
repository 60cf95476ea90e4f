#include <algorithm>
#include <array>
#include <bit>
#include <cairn/error.hpp>
#include <cairn/scene.hpp>
#include <map>
#include <utility>

#include "api/transaction.hpp"
#include "checks/memory.hpp"
#include "io/spelling.hpp"

namespace cairn {
namespace {

/// A key with a strict order even if the material holds a NaN.
using MaterialBits = std::array<std::uint64_t, sizeof(Material) / sizeof(std::uint64_t)>;

/// Adds a scene to a world piece by piece, and always knows which piece it is at.
class SceneLoader {
public:
    SceneLoader(World& world, const Scene& scene) : world_(world), scene_(scene), geometries_(scene.shapes.size()) {}

    std::vector<BodyId> load(std::vector<JointId>* joints) {
        try {
            bodies_.reserve(scene_.bodies.size());
            for (std::size_t index = 0; index < scene_.bodies.size(); ++index) add_body(index);
            for (std::size_t index = 0; index < scene_.joints.size(); ++index) add_joint(index);
            // Shapes go in as bodies first use them, so their order in a file has no effect. This checks the rest.
            for (std::size_t index = 0; index < scene_.shapes.size(); ++index) add_geometry(index);
            apply_settings();
        } catch (const Error& error) {
            if (error.kind() != Error::Kind::BadInput) throw;
            const auto lead = [](const std::string& part) { return part.empty() ? part : part + ": "; };
            throw Error(error.kind(),
                        lead(scene_.file.empty() ? scene_.name : scene_.file) + lead(place()) + error.what());
        }
        if (joints != nullptr) *joints = std::move(joints_);
        return std::move(bodies_);
    }

private:
    enum class Part { Settings, Shape, Body, Joint };

    void apply_settings() {
        at_ = {Part::Settings, 0};
        Settings settings = world_.settings();
        settings.gravity = scene_.gravity;
        settings.sleep = scene_.sleep;
        settings.hit_speed = scene_.hit_speed;
        if (settings.substeps == 0) settings.substeps = scene_.substeps;
        world_.set_settings(settings);
    }

    /// With the default material, so that a fault in the geometry is told apart from one in a body's material.
    void add_geometry(std::size_t index) {
        if (geometries_[index]) return;
        at_ = {Part::Shape, index};
        geometries_[index] = world_.add_shape(scene_.shapes[index].geometry);
    }

    void add_body(std::size_t index) {
        const SceneBody& body = scene_.bodies[index];
        at_ = {Part::Body, index};
        check_index("shape", body.shape, geometries_.size());
        add_geometry(body.shape);
        at_ = {Part::Body, index};
        BodyDef def = body.def;
        def.shape = shape_with(body.shape, body.material);
        bodies_.push_back(world_.add_body(def));
    }

    ShapeId shape_with(std::size_t geometry, const Material& material) {
        if (material == Material{}) return geometries_[geometry];
        ShapeId& shape = variants_[{geometry, std::bit_cast<MaterialBits>(material)}];
        if (!shape) shape = world_.add_shape(geometries_[geometry], material);
        return shape;
    }

    void add_joint(std::size_t index) {
        const SceneJoint& joint = scene_.joints[index];
        at_ = {Part::Joint, index};
        JointDef def = joint.def;
        std::visit(
            [&](auto& typed) {
                if constexpr (requires { typed.body_a; }) {
                    typed.body_a = handle_of(joint.body_a);
                    typed.body_b = handle_of(joint.body_b);
                } else {
                    check_index("earlier joint", std::max(joint.first, joint.second), index);
                    typed.first = joints_[joint.first];
                    typed.second = joints_[joint.second];
                }
            },
            def);
        joints_.push_back(world_.add_joint(def, joint.options));
    }

    [[nodiscard]] BodyId handle_of(std::optional<std::size_t> body) const {
        if (!body) return {};
        check_index("body", *body, bodies_.size());
        return bodies_[*body];
    }

    static void check_index(const char* what, std::size_t index, std::size_t size) {
        if (index < size) return;
        throw Error(Error::Kind::BadInput, "the scene has no " + std::string(what) + ' ' + std::to_string(index));
    }

    static std::string aside(const std::string& name) { return name.empty() ? name : " (" + in_quotes(name) + ')'; }

    /// As a scene file would name it. Settings are at its top level.
    [[nodiscard]] std::string place() const {
        const auto [part, index] = at_;
        switch (part) {
            case Part::Settings: return {};
            case Part::Body: return "bodies[" + std::to_string(index) + ']' + aside(scene_.bodies[index].name);
            case Part::Joint: return "joints[" + std::to_string(index) + ']' + aside(scene_.joints[index].name);
            case Part::Shape: break;
        }
        const std::string& name = scene_.shapes[index].name;
        const bool in_place = name.empty() && bodies_.size() < scene_.bodies.size();
        return in_place ? "bodies[" + std::to_string(bodies_.size()) + "].shape" : "shapes." + name;
    }

    World& world_;
    const Scene& scene_;
    std::pair<Part, std::size_t> at_{Part::Settings, 0};
    std::vector<ShapeId> geometries_;
    std::map<std::pair<std::size_t, MaterialBits>, ShapeId> variants_;
    std::vector<BodyId> bodies_;
    std::vector<JointId> joints_;
};

}  // namespace

std::vector<BodyId> add_scene(World& world, const Scene& scene, std::vector<JointId>* joints) {
    const Transaction transaction(world);
    return check::memory({" for a scene of ", scene.bodies.size(), " bodies"},
                         [&] { return SceneLoader(world, scene).load(joints); });
}

Scene without_labels(Scene scene) {
    scene.name.clear();
    for (SceneShape& shape : scene.shapes) shape.name.clear();
    for (SceneBody& body : scene.bodies) body.name.clear();
    for (SceneJoint& joint : scene.joints) joint.name.clear();
    scene.expect = {};
    return scene;
}

}  // namespace cairn
