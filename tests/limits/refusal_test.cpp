// Input far past the limits is refused before it has cost much memory.
#include "heap.hpp"
#include "support/sealed.hpp"
#include "support/world.hpp"

namespace cairn::test {
namespace {

constexpr std::size_t kMegabyte = 1 << 20;

TEST_CASE("Ten thousand nested compounds are refused", "[limits]") {
    Geometry nest = Sphere{1};
    for (int i = 0; i < 10000; ++i) {
        Compound outer;
        outer.children.push_back({std::move(nest)});
        nest = std::move(outer);
    }
    TestWorld world({}, Precision::Float);
    CHECK_THROWS_WITH(world.add_shape(nest), says("nest at most 32 deep"));
    // One at a time, since their destructors would recurse.
    while (auto* outer = std::get_if<Compound>(&nest)) nest = Geometry(std::move(outer->children[0].geometry));
}

TEST_CASE("A hundred thousand bodies at one point are refused and the world goes on without them", "[limits][long]") {
    World world({.device = DeviceKind::Cpu, .threads = 1});
    const ShapeId shape = world.add_shape(Box{});
    const BodyId lone = world.add_body({.shape = shape, .position = 10 * kX});
    heap::take_peak();
    const std::vector<BodyId> crowd = world.add_bodies(std::vector<BodyDef>(100000, {.shape = shape}));
    CHECK_THROWS_WITH(world.step(kTimeStep), says("pairs") && says("at one place"));
    CHECK(heap::take_peak() < 1000 * kMegabyte);
    world.remove_bodies(crowd);
    world.step(kTimeStep);
    CHECK_THAT(world.velocity(lone).y, near(-kGravity * kTimeStep, 1e-6));
}

TEST_CASE("A world goes on once what did not fit is removed or its limit is raised", "[limits]") {
    World world({.device = DeviceKind::Cpu, .threads = 1, .memory_limit = 4 * kMegabyte});
    const ShapeId shape = world.add_shape(Sphere{0.4});
    const BodyId lone = world.add_body({.shape = shape});
    world.remove_joint(world.add_joint(BallJoint{.body_b = lone}));
    world.step(kTimeStep);
    std::vector<BodyDef> defs(10000, {.shape = shape});
    for (int i = 0; BodyDef & def : defs) def.position = ++i * kX;
    const std::vector<BodyId> crowd = world.add_bodies(defs);
    for (const BodyId body : crowd) world.add_joint(HingeJoint{.body_b = body, .limits = Limits{-1, 1}});
    CHECK_THROWS_WITH(world.step(kTimeStep), says("a limit of"));

    SECTION("removed") {
        for (const BodyId body : crowd) world.remove_body(body);
        CHECK(world.poses().size() == 1);
        CHECK(world.cast_ray({.origin = kY}).value().body == lone);
        const BodyId next = world.add_body(defs[0]);
        CHECK(next.index == crowd[0].index);
        CHECK_FALSE(world.contains(crowd[0]));
    }
    SECTION("raised") {
        world.set_memory_limit(0);
    }
    world.step(kTimeStep);
    CHECK_THAT(world.velocity(lone).y, near(-2 * kGravity * kTimeStep, 1e-6));
}

TEST_CASE("No count in a snapshot is believed though the checksum is right", "[limits]") {
    TestWorld world({}, Precision::Float);
    const BodyId a = world.add(Compound{{{Hull{{{}, kX, kY, kZ}}}}});
    const BodyId b = world.add(Mesh{{{}, kZ, kX}, {{0, 1, 2}}}, {.motion = Motion::Static});
    world.add_joint(HingeJoint{.body_a = a, .body_b = b, .limits = Limits{-1, 1}});
    world.step(kTimeStep);
    const std::vector<std::byte> good = world.save();
    const std::int32_t lie = 1 << 29;
    int refusals = 0;
    heap::take_peak();
    for (std::size_t place = 0; place + sizeof lie <= good.size(); ++place) {
        std::vector<std::byte> bytes = good;
        std::memcpy(&bytes[place], &lie, sizeof lie);
        try {
            world.restore(sealed(bytes));
            for (const BodyId body : world.bodies()) {
                if (world.contains(body)) world.remove_body(body);
            }
        } catch (const Error& error) {
            CAPTURE(place, error.what());
            REQUIRE(error.kind() == Error::Kind::BadInput);
            ++refusals;
        }
    }
    CHECK(refusals > 100);
    CHECK(heap::take_peak() < 20 * kMegabyte);
}

}  // namespace
}  // namespace cairn::test
