#include <algorithm>
#include <cairn/debug_lines.hpp>
#include <cairn/vec3_math.hpp>
#include <map>

#include "checks/checks.hpp"
#include "checks/memory.hpp"

namespace cairn {
namespace {

constexpr int kSegments = 12;
constexpr double kFlat = 1e-9;  // Two triangles are coplanar if the squared sine of their angle is below this.

using Edges = std::vector<std::array<Vec3, 2>>;

/// Each edge of the shape's triangles, once. A solid's edges between coplanar triangles are left out; a mesh or a
/// height field keeps them. Vertices are matched by position, since a mesh may repeat them.
Edges edges_of(const Geometry& geometry) {
    using Position = std::array<double, 3>;
    const Mesh mesh = triangulate(geometry, kSegments);
    std::map<std::pair<Position, Position>, std::vector<Vec3>> normals;
    for (const auto& triangle : mesh.triangles) {
        const std::array corners{mesh.vertices[triangle[0]], mesh.vertices[triangle[1]], mesh.vertices[triangle[2]]};
        const Vec3 normal = cross(corners[1] - corners[0], corners[2] - corners[0]);
        if (length(normal) == 0) continue;
        for (int i = 0; i < 3; ++i) {
            const Vec3 &a = corners[i], &b = corners[(i + 1) % 3];
            normals[std::minmax(Position{a.x, a.y, a.z}, Position{b.x, b.y, b.z})].push_back(1 / length(normal) *
                                                                                             normal);
        }
    }
    const bool is_surface = std::holds_alternative<Mesh>(geometry) || std::holds_alternative<HeightField>(geometry);
    Edges edges;
    for (const auto& [ends, sides] : normals) {
        if (!is_surface && sides.size() == 2 && dot(sides[0] - sides[1], sides[0] - sides[1]) < kFlat) continue;
        const auto& [a, b] = ends;
        edges.push_back({Vec3{a[0], a[1], a[2]}, Vec3{b[0], b[1], b[2]}});
    }
    return edges;
}

class DebugLineBuilder {
public:
    DebugLineBuilder(const World& world, const DebugView& view) : world_(world), view_(view) {}

    void add_body(BodyId body) {
        if (is_disabled(body)) return;
        const Extent extent = world_.extent(body);
        if (!shows(extent)) return;
        if (view_.shapes) add_shape(body);
        if (view_.bounds) add_box(extent);
    }

    void add_contact(const Contact& contact) {
        const Vec3& point = contact.point;
        if (!shows({point, point})) return;
        add_cross(point, debug_colour::kContact);
        add(point, point + view_.metres_per_newton * contact.normal_force * contact.normal, debug_colour::kNormalForce);
        add(point, point + view_.metres_per_newton * contact.friction_force, debug_colour::kFriction);
    }

    void add_joint(const JointState& joint) {
        if (is_disabled(joint.body_a) || is_disabled(joint.body_b)) return;
        if (!shows({joint.anchor_a, joint.anchor_a}) && !shows({joint.anchor_b, joint.anchor_b})) return;
        add(joint.anchor_a, joint.anchor_b, debug_colour::kJoint);
        for (const auto& [body, anchor] : {std::pair(joint.body_a, joint.anchor_a), {joint.body_b, joint.anchor_b}}) {
            add_cross(anchor, debug_colour::kJoint);
            if (body) add(anchor, world_.pose(body) * world_.mass_properties(body).centre, debug_colour::kJoint);
        }
    }

    [[nodiscard]] std::vector<DebugLine> take() { return std::move(lines_); }

private:
    [[nodiscard]] bool is_disabled(BodyId body) const { return body && !world_.definition(body).enabled; }

    [[nodiscard]] bool shows(const Extent& box) const {
        const auto in_order = [](const Vec3& a, const Vec3& b) { return a.x <= b.x && a.y <= b.y && a.z <= b.z; };
        return !view_.region || (in_order(box.low, view_.region->high) && in_order(view_.region->low, box.high));
    }

    [[nodiscard]] Colour colour_of(BodyId body, const BodyDef& def) const {
        if (def.sensor || def.fluid) return debug_colour::kSensor;
        if (def.motion == Motion::Static) return debug_colour::kStatic;
        if (def.motion == Motion::Kinematic) return debug_colour::kKinematic;
        return world_.activity(body).asleep ? debug_colour::kAsleep : debug_colour::kAwake;
    }

    void add(const Vec3& from, const Vec3& to, const Colour& colour) {
        if (from != to) lines_.push_back({from, to, colour});
    }

    void add_cross(const Vec3& point, const Colour& colour) {
        for (const Vec3& axis : {Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}})
            add(point - view_.cross_size * axis, point + view_.cross_size * axis, colour);
    }

    void add_shape(BodyId body) {
        const BodyDef def = world_.definition(body);
        const auto [entry, is_new] = edges_.try_emplace(def.shape.index);
        if (is_new) entry->second = edges_of(world_.geometry(def.shape));
        const Pose pose{def.position, def.rotation};
        const Colour colour = colour_of(body, def);
        for (const auto& [from, to] : entry->second) add(pose * from, pose * to, colour);
    }

    void add_box(const Extent& box) {
        const auto corner = [&](int bits) {
            return Vec3{(bits & 1 ? box.high : box.low).x, (bits & 2 ? box.high : box.low).y,
                        (bits & 4 ? box.high : box.low).z};
        };
        for (int bits = 0; bits < 8; ++bits)
            for (const int axis : {1, 2, 4})
                if ((bits & axis) == 0) add(corner(bits), corner(bits | axis), debug_colour::kBounds);
    }

    const World& world_;
    const DebugView& view_;
    std::map<std::uint32_t, Edges> edges_;  ///< By ShapeId::index.
    std::vector<DebugLine> lines_;
};

}  // namespace

std::vector<DebugLine> debug_lines(const World& world, const DebugView& view) {
    check::within("metres_per_newton", view.metres_per_newton, 0, check::kLargest);
    check::within("cross_size", view.cross_size, 0, check::kLargest);
    if (view.region) {
        check::vector("region.low", view.region->low, kUnlimited);
        check::vector("region.high", view.region->high, kUnlimited);
    }
    const std::vector<BodyId> bodies = world.bodies();
    return check::memory({" for the lines of ", bodies.size(), " bodies"}, [&] {
        DebugLineBuilder drawing(world, view);
        if (view.shapes || view.bounds)
            for (const BodyId body : bodies) drawing.add_body(body);
        if (view.contacts)
            for (const Contact& contact : world.contacts()) drawing.add_contact(contact);
        if (view.joints)
            for (const JointId joint : world.joints()) drawing.add_joint(world.joint_state(joint));
        return drawing.take();
    });
}

}  // namespace cairn
