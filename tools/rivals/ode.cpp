#include <ode/ode.h>

#include <array>
#include <cairn/vec3_math.hpp>
#include <cmath>
#include <map>

#include "rivals/rival.hpp"

namespace cairn::bench {
namespace {

/// A hull as ODE wants it. Its geoms point into these arrays.
struct Convex {
    std::vector<dReal> planes, points;
    std::vector<unsigned> polygons;

    explicit Convex(const Mesh& mesh) {
        for (const Vec3& v : mesh.vertices) points.insert(points.end(), {v.x, v.y, v.z});
        for (const auto& [a, b, c] : mesh.triangles) {
            const Vec3 across = cross(mesh.vertices[b] - mesh.vertices[a], mesh.vertices[c] - mesh.vertices[a]);
            const Vec3 normal = across * (1 / length(across));
            planes.insert(planes.end(), {normal.x, normal.y, normal.z, dot(normal, mesh.vertices[a])});
            polygons.insert(polygons.end(), {3, a, b, c});
        }
    }
};

class Ode final : public Rival {
public:
    Ode(const Scene& scene, std::span<const double> masses) : friction_(scene.bodies.front().material.friction) {
        dWorldSetGravity(world_, scene.gravity.x, scene.gravity.y, scene.gravity.z);
        for (std::size_t i = 0; i < scene.bodies.size(); ++i)
            add(scene.bodies[i], scene.shapes[scene.bodies[i].shape].geometry, masses[i]);
    }

    Ode(const Ode&) = delete;
    Ode& operator=(const Ode&) = delete;

    ~Ode() override {
        dJointGroupDestroy(contacts_);
        dSpaceDestroy(space_);
        dWorldDestroy(world_);
        dCloseODE();
    }

    void step(double time_step) override {
        dSpaceCollide(space_, this, [](void* self, dGeomID a, dGeomID b) { static_cast<Ode*>(self)->touch(a, b); });
        dWorldQuickStep(world_, time_step);
        dJointGroupEmpty(contacts_);
    }

    [[nodiscard]] double height_of(std::size_t body) const override { return dGeomGetPosition(geoms_[body])[1]; }

private:
    static dWorldID start() {
        dInitODE();
        return dWorldCreate();
    }

    // Sets `inertia` for a mass of 1. A hull has that of a ball of its mean radius.
    dGeomID make_geom(const SceneBody& body, const Geometry& geometry, dMass& inertia) {
        if (const auto* box = std::get_if<Box>(&geometry)) {
            const Vec3 size = box->half_extents * 2;
            dMassSetBoxTotal(&inertia, 1, size.x, size.y, size.z);
            return dCreateBox(space_, size.x, size.y, size.z);
        }
        if (const auto* sphere = std::get_if<Sphere>(&geometry)) {
            dMassSetSphereTotal(&inertia, 1, sphere->radius);
            return dCreateSphere(space_, sphere->radius);
        }
        if (const auto* capsule = std::get_if<Capsule>(&geometry)) {
            dMassSetCapsuleTotal(&inertia, 1, 3, capsule->radius, 2 * capsule->half_height);
            return dCreateCapsule(space_, capsule->radius, 2 * capsule->half_height);
        }
        const std::vector<Vec3>& points = std::get<Hull>(geometry).points;
        double radii = 0;
        for (const Vec3& point : points) radii += length(point);
        dMassSetSphereTotal(&inertia, 1, radii / double(points.size()));
        if (!hulls_.contains(body.shape)) hulls_.emplace(body.shape, Convex(triangulate(geometry)));
        const Convex& hull = hulls_.at(body.shape);
        return dCreateConvex(space_, hull.planes.data(), unsigned(hull.planes.size() / 4), hull.points.data(),
                             unsigned(hull.points.size() / 3), hull.polygons.data());
    }

    void add(const SceneBody& body, const Geometry& geometry, double mass) {
        dMass inertia;
        dGeomID geom = geoms_.emplace_back(make_geom(body, geometry, inertia));
        if (mass > 0) {
            dMassAdjust(&inertia, mass);
            dGeomSetBody(geom, dBodyCreate(world_));
            dBodySetMass(dGeomGetBody(geom), &inertia);
        }
        // ODE's capsules lie along z.
        const Quat upright =
            std::holds_alternative<Capsule>(geometry) ? Quat{std::sqrt(0.5), 0, 0, std::sqrt(0.5)} : Quat{};
        const Quat q = body.def.rotation * upright;
        dGeomSetPosition(geom, body.def.position.x, body.def.position.y, body.def.position.z);
        dGeomSetQuaternion(geom, std::array<dReal, 4>{q.w, q.x, q.y, q.z}.data());
    }

    void touch(dGeomID a, dGeomID b) {
        if (dGeomGetBody(a) == dGeomGetBody(b)) return;
        std::array<dContactGeom, 4> points;
        const int count = dCollide(a, b, points.size(), points.data(), sizeof(dContactGeom));
        for (const dContactGeom& point : std::span(points.data(), count)) {
            dContact contact{};
            contact.surface.mode = dContactApprox1;
            contact.surface.mu = friction_;
            contact.geom = point;
            dJointAttach(dJointCreateContact(world_, contacts_, &contact), dGeomGetBody(a), dGeomGetBody(b));
        }
    }

    dWorldID world_ = start();
    dSpaceID space_ = dSweepAndPruneSpaceCreate(nullptr, dSAP_AXES_XZY);
    dJointGroupID contacts_ = dJointGroupCreate(0);
    std::map<std::size_t, Convex> hulls_;
    std::vector<dGeomID> geoms_;
    double friction_;
};

}  // namespace

std::unique_ptr<Rival> make_ode(const Scene& scene, std::span<const double> masses) {
    return std::make_unique<Ode>(scene, masses);
}

}  // namespace cairn::bench
