// Materials, fluids, disabled bodies, orientation drives and vehicles in a scene file. harbour.json has all their keys.
#include <cairn/jitter.hpp>
#include <nlohmann/json.hpp>
#include <set>

#include "io/copy_budget.hpp"
#include "io/files.hpp"

using namespace cairn;
using namespace cairn::test;

namespace {

std::string harbour_text() {
    return contents(io_fixture("harbour.json"));
}

Scene harbour() {
    return parsed(harbour_text());
}

Scene saved_and_read(const Run& run) {
    return parsed(saved(updated_scene(run.scene, run.world, run.bodies, run.joints)));
}

/// The Material::id of what is under a point, or 0 if nothing is.
std::uint32_t material_under(const Run& run, double x, double z) {
    const std::optional<Hit> hit = run.world.cast_ray({{x, 2, z}, {0, -1, 0}, 4});
    return hit ? hit->material : 0;
}

}  // namespace

TEST_CASE("the materials and holes of a scene's surfaces reach the world, and are kept by saving") {
    const Run first(harbour());
    const Run second(saved_and_read(first));
    for (const Run* run : {&first, &second}) {
        CHECK(material_under(*run, 5, 15) == 1);
        CHECK(material_under(*run, 25, 15) == 2);
        CHECK(material_under(*run, 5, 25) == 0);
        CHECK(material_under(*run, 25, 25) == 0);
        CHECK(material_under(*run, -9, 3) == 4);
        CHECK(material_under(*run, -7, 1) == 3);
    }
}

TEST_CASE("a body's material, fluid and switches reach the world, and are kept by saving") {
    const Run run(saved_and_read(Run(harbour()).step(5)));
    const auto body = [&](const std::string& name) { return run.world.definition(run.body(name)); };
    CHECK(run.world.material(body("buoy").shape) == Material{.static_friction = 0.8,
                                                             .friction_rule = Combine::Mean,
                                                             .restitution_rule = Combine::Product,
                                                             .id = 4000000000});
    CHECK(body("sea").fluid == Fluid{1025, {0.5, 0, 0}, 0.8, 0.25, 0.75});
    CHECK(body("jetty").one_way == Vec3{0, 1, 0});
    CHECK_FALSE(body("spare").enabled);
    CHECK(body("spare").position == Vec3{2, 5, 2});
    CHECK(body("spare").velocity == Vec3{1, 2, 3});
}

TEST_CASE("saving keeps every key of a ball joint and a vehicle, and the hash") {
    const std::string text = saved(harbour());
    const nlohmann::json given = nlohmann::json::parse(harbour_text()), written = nlohmann::json::parse(text);
    nlohmann::json joints = given["joints"];
    joints[0]["bodies"][1] = 5;
    joints[0]["anchor"] = {-20, 5, 0};
    joints[1]["body"] = 6;
    CHECK(written["joints"] == joints);
    CHECK(written["shapes"]["jetty"] == given["shapes"]["jetty"]);
    CHECK(saved(parsed(text)) == text);
    CHECK(Run(parsed(text)).step(8).world.hash() == Run(harbour()).step(8).world.hash());
}

TEST_CASE("bodies share a shape only if all of their materials is the same") {
    Scene scene{.shapes = {{.geometry = Sphere{1}}}};
    const std::vector<Material> materials{{.id = 1},
                                          {.id = 2},
                                          {.static_friction = 0, .id = 1},
                                          {.static_friction = 1, .id = 1},
                                          {.friction_rule = Combine::Min, .id = 1},
                                          {.restitution_rule = Combine::Min, .id = 1},
                                          {.id = 1}};
    for (const Material& material : materials) scene.bodies.push_back({.material = material});
    const Run run(scene);
    std::set<ShapeId> shapes;
    for (std::size_t k = 0; k < materials.size(); ++k) {
        const ShapeId shape = run.world.definition(run.bodies[k]).shape;
        CHECK(run.world.material(shape) == materials[k]);
        shapes.insert(shape);
    }
    CHECK(shapes.size() == materials.size() - 1);
}

TEST_CASE("a running world is saved with its present switches, drives and controls") {
    Run run(harbour());
    run.step(10);
    run.world.remove_body(run.body("spare"));
    run.world.set_enabled(run.body("lamp"), false);
    run.world.set_drive(run.joint("swivel"), OrientationDrive{.target = {0, 1, 0, 0}, .max_torque = 7});
    run.world.set_controls(run.joint("car"), {.throttle = -0.5, .steering = 1, .gear = 2});
    const Scene scene = saved_and_read(run);
    CHECK_FALSE(scene.bodies.at(4).def.enabled);
    CHECK_THAT(saved(scene), says(R"("drive": {"target": [0, 1, 0, 0], "max_torque": 7})"));
    CHECK_THAT(saved(scene), says(R"("controls": {"throttle": -0.5, "steering": 1, "gear": 2}})"));
    CHECK(scene.joints.at(1).body_a == 5);

    run.world.set_drive(run.joint("swivel"), std::nullopt);
    CHECK_FALSE(std::get<BallJoint>(saved_and_read(run).joints.at(0).def).drive);
}

TEST_CASE("a hinge's orientation drive is saved as the motor or the spring that does the same") {
    Run run(parsed(R"({"gravity": [0, 0, 0], "shapes": {"ball": {"type": "sphere", "radius": 0.1}},
        "bodies": [{"shape": "ball", "motion": "static", "rotation": [1, 0, 0, 1]},
                   {"shape": "ball", "name": "b", "position": [0, 0, 1], "rotation": [0, 1, 0, 1]}],
        "joints": [{"type": "hinge", "name": "j", "bodies": [0, 1], "axis": [0, 0, 2], "limits": [-0.5, 4.5],
                    "motor": {"speed": 1, "max_force": 1}}]})"));
    run.step(10);
    // The target is 4 radians from the zero, which is past half a turn. The world's z is the first body's y.
    const Quat a = normalised(Quat{1, 0, 0, 1}), b = normalised(Quat{0, 1, 0, 1});
    const Quat target = inverse(a) * rotation_about({0, 0, 1}, 4) * b;
    const auto hinge_with = [&](const OrientationDrive& drive) {
        run.world.set_drive(run.joint("j"), drive);
        return std::get<HingeJoint>(saved_and_read(run).joints.at(0).def);
    };

    const HingeJoint sprung = hinge_with({target, {0, 3, 0}, 5, 6, 7});
    CHECK_FALSE(sprung.motor);
    const Spring spring = sprung.spring.value();
    CHECK_THAT(spring.target, near(4, 1e-9));
    CHECK_THAT(spring.speed, near(3, 1e-9));
    CHECK(std::array{spring.max_force, spring.stiffness, spring.damping} == std::array{5.0, 6.0, 7.0});

    CHECK(hinge_with({.target = target, .max_torque = 5}).motor.value().max_force == 5);
    Run loaded(saved_and_read(run));
    CHECK_THAT(loaded.step(90).travel("j"), near(4, 1e-3));
    CHECK_THAT(run.step(90).travel("j"), near(4, 1e-3));
}

TEST_CASE("jitter moves a vehicle and its trailer as one, and neither it nor a keyframe gives a vehicle a pose") {
    Scene scene = harbour();
    scene.joints.push_back({.body_a = 4, .body_b = 6, .def = BallJoint{}});
    const Scene moved = jittered(scene, {.metres = 0.1}, 1);
    const auto shift = [&](std::size_t body) {
        return moved.bodies[body].def.position - scene.bodies[body].def.position;
    };
    CHECK(length(shift(6)) > 0);
    CHECK(length(shift(6) - shift(4)) < 1e-12);
    CHECK_FALSE(moved.joints[1].options.pose_a);

    scene.keyframes.push_back({.name = "parked", .bodies = {{.body = 6}}});
    CHECK_FALSE(at_keyframe(scene, "parked").joints[1].options.pose_a);
}

TEST_CASE("materials count towards the budget for copies") {
    const std::vector<Material> materials(200);
    const std::vector<std::uint8_t> indices(1000);
    const std::size_t bytes = CopyBudget::bytes_of(Mesh{}) + 200 * sizeof(Material) + 1000;
    CHECK(CopyBudget::bytes_of(Mesh{.materials = materials, .triangle_materials = indices}) == bytes);
    CHECK(CopyBudget::bytes_of(HeightField{.materials = materials, .cell_materials = indices}) == bytes);
}

TEST_CASE("a bad material, fluid, drive or vehicle is refused with its key") {
    const auto check = [](const std::string& from, const std::string& to, const std::string& place,
                          const std::string& fault) {
        CHECK_THROWS_WITH(Run(parsed(replaced(harbour_text(), from, to))), says(place) && says(fault));
    };
    check(R"("mean")", R"("meen")", "bodies[4].friction_rule: unknown rule", R"("mean")");
    check(R"("static_friction": 0.8)", R"("static_friction": -1)", "bodies[4]", "static_friction");
    check(R"("friction": 0.1)", R"("friction": -1)", "shapes.ground", "materials[1]");
    check("null, 255]", "null, 256]", "shapes.ground.cell_materials[3]", "from 0 to 255");
    check("null, 255]", "null, 2]", "shapes.ground", "cell_materials[3]");
    check("null, 255]", "null]", "shapes.ground", "cell_materials: must have 4");
    check("[1, 0]}", "[1, null]}", "shapes.jetty.triangle_materials[1]", "only a height field can have a hole");
    check(R"("type": "plane")", R"("type": "mesh", "file": "wedge.obj", "materials": [])", "shape.materials",
          "a mesh from a file");
    check(R"("drag": 0.8)", R"("drag": -1)", "bodies[3]", "fluid.drag");
    check(R"("one_way": [0, 1, 0])", R"("one_way": [0, 0, 0])", "bodies[2]", "one_way");
    check(R"("cone": 1, )", "", "joints[0]", "cone: must be given");
    check(R"("max_torque": 900)", R"("max_torque": -1)", "joints[0]", "drive.max_torque");
    check(R"("body": "car")", R"("body": null)", "joints[1].body", "null");
    check(R"("body": "car")", R"("bodies": ["car", null])", "joints[1]", R"(unknown key "bodies")");
    check(R"("sliding": 0.75)", R"("sliding": 2)", "wheels[3]", "tyre.sliding");
    check(R"("throttle": 0.75)", R"("throttle": 2)", "joints[1]", "throttle");

    Scene scene = harbour();
    scene.joints[1].body_a.reset();
    CHECK_THROWS_WITH(saved(scene), says("joints[1]: cannot be saved: a vehicle has no chassis"));
}
