#include <btBulletDynamicsCommon.h>

#include <cmath>

#include "rivals/rival.hpp"

namespace cairn::bench {
namespace {

btVector3 to_bullet(const Vec3& v) {
    return {btScalar(v.x), btScalar(v.y), btScalar(v.z)};
}

std::unique_ptr<btCollisionShape> make_shape(const Geometry& geometry) {
    if (const auto* box = std::get_if<Box>(&geometry))
        return std::make_unique<btBoxShape>(to_bullet(box->half_extents));
    if (const auto* sphere = std::get_if<Sphere>(&geometry)) return std::make_unique<btSphereShape>(sphere->radius);
    if (const auto* capsule = std::get_if<Capsule>(&geometry))
        return std::make_unique<btCapsuleShape>(capsule->radius, 2 * capsule->half_height);
    auto hull = std::make_unique<btConvexHullShape>();
    for (const Vec3& point : std::get<Hull>(geometry).points) hull->addPoint(to_bullet(point));
    return hull;
}

class Bullet final : public Rival {
public:
    Bullet(const Scene& scene, std::span<const double> masses) {
        world_.setGravity(to_bullet(scene.gravity));
        for (const SceneShape& shape : scene.shapes) shapes_.push_back(make_shape(shape.geometry));
        for (std::size_t i = 0; i < scene.bodies.size(); ++i) add(scene.bodies[i], btScalar(masses[i]));
    }

    void step(double time_step) override { world_.stepSimulation(btScalar(time_step), 0); }

    [[nodiscard]] double height_of(std::size_t body) const override {
        return bodies_[body]->getCenterOfMassPosition().y();
    }

private:
    void add(const SceneBody& body, btScalar mass) {
        btRigidBody::btRigidBodyConstructionInfo info(mass, nullptr, shapes_[body.shape].get());
        if (mass > 0) info.m_collisionShape->calculateLocalInertia(mass, info.m_localInertia);
        const Quat& q = body.def.rotation;
        info.m_startWorldTransform = btTransform(
            btQuaternion(btScalar(q.x), btScalar(q.y), btScalar(q.z), btScalar(q.w)), to_bullet(body.def.position));
        info.m_friction = btScalar(std::sqrt(body.material.friction));  // Bullet multiplies a pair's frictions
        btRigidBody& added = *bodies_.emplace_back(std::make_unique<btRigidBody>(info));
        if (mass > 0) added.setActivationState(DISABLE_DEACTIVATION);
        world_.addRigidBody(&added);
    }

    std::vector<std::unique_ptr<btCollisionShape>> shapes_;
    std::vector<std::unique_ptr<btRigidBody>> bodies_;
    btDefaultCollisionConfiguration configuration_;
    btCollisionDispatcher dispatcher_{&configuration_};
    btDbvtBroadphase broad_phase_;
    btSequentialImpulseConstraintSolver solver_;
    btDiscreteDynamicsWorld world_{&dispatcher_, &broad_phase_, &solver_, &configuration_};
};

}  // namespace

std::unique_ptr<Rival> make_bullet(const Scene& scene, std::span<const double> masses) {
    return std::make_unique<Bullet>(scene, masses);
}

}  // namespace cairn::bench
