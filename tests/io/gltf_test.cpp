#include <cairn/import.hpp>

#include "io/files.hpp"

using namespace cairn;
using namespace cairn::test;

namespace {

/// Shape 0 is a cube of 1 m. Mesh 0 is a tetrahedron with three edges of 1 along the axes. Single quotes stand for
/// double ones, and PHYSICS for the start of a node's extension.
Import imported_gltf(const std::string& nodes, const std::string& shared = "", const std::string& shapes = "",
                     const ImportOptions& options = {}) {
    const Workspace folder;
    folder.write("a.bin", bytes_of<float>({0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1}) +
                              bytes_of<std::uint8_t>({0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3}));
    const std::string text = "{'asset': {'version': '2.0'}, 'extras': {PHYSICS 0}}, 'nodes': [" + nodes +
                             "], 'extensions': {'KHR_physics_rigid_bodies': {" + shared +
                             "}, 'KHR_implicit_shapes': {'shapes': [{'type': 'box'}" + shapes + R"(]}},
        'meshes': [{'primitives': [{'attributes': {'POSITION': 0}, 'indices': 1}]}],
        'accessors': [{'bufferView': 0, 'componentType': 5126, 'count': 4, 'type': 'VEC3'},
                      {'bufferView': 0, 'byteOffset': 48, 'componentType': 5121, 'count': 12, 'type': 'SCALAR'}],
        'bufferViews': [{'buffer': 0, 'byteLength': 60}], 'buffers': [{'byteLength': 60, 'uri': 'a.bin'}]})";
    folder.write("a.gltf",
                 replaced(replaced(text, "PHYSICS", "'extensions': {'KHR_physics_rigid_bodies':"), "'", "\""));
    return import_file(folder.path("a.gltf"), options);
}

const std::string kCube = "'collider': {'geometry': {'shape': 0}}";

std::string node(const std::string& name, const std::string& physics, const std::string& more = "") {
    return "{'name': '" + name + "', " + more + (more.empty() ? "" : ", ") + "PHYSICS {" + physics + "}}}";
}

const Geometry& shape_of(const Scene& scene, std::size_t body) {
    return scene.shapes.at(scene.bodies.at(body).shape).geometry;
}

/// A cube "b" of 2 kg, joined to the world at the origin, with no gravity.
Run jointed(const std::string& description, const std::string& motion = "", const std::string& place = "") {
    Scene scene = imported_gltf(node("j", "'joint': {'connectedNode': 1, 'joint': 0}") + ", " +
                                    node("b", kCube + ", 'motion': {'mass': 2" + motion + "}", place),
                                "'physicsJoints': [{" + description + "}]")
                      .scene;
    scene.gravity = {};
    return Run(scene);
}

std::string limit(const std::string& kind, const std::string& axes, double low = 0, double high = 0) {
    return "{'" + kind + "Axes': [" + axes + "], 'min': " + std::to_string(low) + ", 'max': " + std::to_string(high) +
           '}';
}

/// Whether a cube with the second filter rests on one with the first.
bool filters_collide(const std::string& lower, const std::string& upper) {
    Run run(imported_gltf(node("floor", "'collider': {'geometry': {'shape': 0}, 'collisionFilter': 0}") + ", " +
                              node("b", "'motion': {}, 'collider': {'geometry': {'shape': 0}, 'collisionFilter': 1}",
                                   "'translation': [0, 1, 0]"),
                          "'collisionFilters': [{" + lower + "}, {" + upper + "}]")
                .scene);
    return run.step(30).position("b").y > 0.9;
}

const std::string kPinned = "'limits': [" + limit("linear", "0, 1, 2") + ", ";

}  // namespace

TEST_CASE("a glTF body takes its pose and scale from its nodes and its motion in its own frame") {
    const Import result = imported_gltf(
        "{'children': [1], 'translation': [0, 5, 0], 'rotation': [0, 2, 0, 2], 'scale': [2, 2, 2]}, " +
        node("b", kCube + R"(, 'motion': {'mass': 3, 'linearVelocity': [1, 0, 0], 'angularVelocity': [0, 0, 2],
                     'gravityFactor': 0.5, 'centerOfMass': [0.1, 0, 0], 'inertiaDiagonal': [1, 2, 3]})",
             "'translation': [1, 0, 0], 'scale': [1, -2, 3]"));
    CHECK(result.warnings.empty());
    CHECK(std::get<Box>(shape_of(result.scene, 0)).half_extents == Vec3{1, 2, 3});
    const BodyDef def = result.scene.bodies.at(0).def;
    CHECK(distance(def.position, {0, 5, -2}) < 1e-9);
    CHECK(distance(def.velocity, -kZ) < 1e-9);
    CHECK(distance(def.angular_velocity, 2 * kX) < 1e-9);
    CHECK(distance(Pose{def.position, def.rotation} * def.centre.value(), {0, 5, -2.2}) < 1e-9);
    CHECK((def.mass == 3 && def.gravity_scale == 0.5 && def.inertia.value().moments == Vec3{1, 2, 3}));
}

TEST_CASE("every implicit shape has the volume that its sizes give") {
    const auto volume = [](const std::string& shape) {
        const Run run(
            imported_gltf(node("b", "'motion': {}, 'collider': {'geometry': {'shape': 1}}"), "", ", " + shape).scene);
        return run.world.mass_properties(run.body("b")).mass / 1000;
    };
    CHECK_THAT(volume("{'type': 'box', 'box': {'size': [1, 2, 3]}}"), near(6, 1e-6));
    CHECK_THAT(volume("{'type': 'sphere'}"), near(kPi / 6, 1e-6));
    CHECK_THAT(volume("{'type': 'capsule', 'capsule': {'height': 2, 'radiusTop': 1, 'radiusBottom': 1}}"),
               near(10 * kPi / 3, 1e-5));
    CHECK_THAT(volume("{'type': 'cylinder'}"), near(kPi / 32, 1e-6));
    CHECK_THAT(volume("{'type': 'cylinder', 'cylinder': {'height': 3, 'radiusTop': 0, 'radiusBottom': 1}}"),
               near(kPi, 0.05));
}

TEST_CASE("a cube rests on a plane whether or not that has a size") {
    for (const std::string sizes : {"", "'sizeX': 4, 'sizeZ': 4, 'doubleSided': true"}) {
        Run run(imported_gltf(node("p", "'collider': {'geometry': {'shape': 1}}", "'translation': [0, -1, 0]") + ", " +
                                  node("b", kCube + ", 'motion': {}"),
                              "", ", {'type': 'plane', 'plane': {" + sizes + "}}")
                    .scene);
        CHECK_THAT(run.step(90).position("b").y, near(-0.5, 0.01));
    }
}

TEST_CASE("geometry may be given by node or by mesh") {
    const auto scene = [](const std::string& geometry, const std::string& motion = "") {
        return imported_gltf(node("b", motion + "'collider': {'geometry': {" + geometry + "}}", "'scale': [2, 2, 2]") +
                             ", {'children': [2], 'translation': [9, 9, 9]}, {'mesh': 0}")
            .scene;
    };
    CHECK(saved(scene("'node': 1")) == saved(scene("'mesh': 0")));
    CHECK(std::get<Mesh>(shape_of(scene("'mesh': 0"), 0)).vertices.at(1) == Vec3{2, 0, 0});
    CHECK(std::holds_alternative<Hull>(shape_of(scene("'node': 1, 'convexHull': true"), 0)));
    CHECK(std::holds_alternative<Mesh>(shape_of(scene("'node': 1", "'motion': {'isKinematic': true}, "), 0)));
}

TEST_CASE("colliders belong to the nearest node that moves and equal bodies share a shape") {
    const Scene scene =
        imported_gltf(node("a", kCube + ", 'motion': {}", "'children': [1, 2]") + ", " +
                          node("part", "'collider': {'geometry': {'shape': 0}, 'physicsMaterial': 0}",
                               "'translation': [3, 0, 0]") +
                          ", " + node("b", kCube + ", 'motion': {}", "'rotation': [0.1, 0.2, 0.3, 0.4]") + ", " +
                          node("c", kCube + ", 'motion': {}"),
                      "'physicsMaterials': [{'staticFriction': 0.2, 'dynamicFriction': 0.2, 'restitution': 0.7}]")
            .scene;
    REQUIRE(scene.bodies.size() == 3);
    const Child part = std::get<Compound>(shape_of(scene, 0)).children.at(1);
    CHECK(part.position == Vec3{3, 0, 0});
    CHECK(part.material == Material{0.2, 0.7});
    CHECK(scene.bodies[1].shape == scene.bodies[2].shape);
}

TEST_CASE("collision filters decide what falls through") {
    const auto rests = [](const std::string& filter) {
        return filters_collide("'collisionSystems': ['land']", filter);
    };
    CHECK(rests(""));
    CHECK(rests("'collideWithSystems': ['land']"));
    CHECK(rests("'notCollideWithSystems': ['sea']"));
    CHECK_FALSE(rests("'collideWithSystems': ['sea']"));
    CHECK_FALSE(rests("'notCollideWithSystems': ['land']"));
}

TEST_CASE("each collider of a body has its own filter") {
    const std::string leg = "'collider': {'geometry': {'shape': 0}, 'collisionFilter': 1}";
    const Import result =
        imported_gltf(node("floor", "'collider': {'geometry': {'shape': 0}, 'collisionFilter': 0}") + ", " +
                          node("b", "'motion': {}, " + kCube, "'translation': [0, 2, 0], 'children': [2]") + ", " +
                          node("leg", leg, "'translation': [0, -1, 0]"),
                      "'collisionFilters': [{'collisionSystems': ['land']}, {'notCollideWithSystems': ['land']}]");
    CHECK(result.warnings.empty());
    CHECK_THAT(Run(result.scene).step(90).position("b").y, near(1, 0.01));
}

TEST_CASE("a filter accepts a collider only if it accepts every system that the collider is in") {
    const auto check = [](const std::string& filter, bool collides) {
        CAPTURE(filter);
        const std::string shore = "'collisionSystems': ['land', 'sea', 'land']";
        CHECK(filters_collide(shore, filter) == collides);
        CHECK(filters_collide(filter, shore) == collides);
    };
    check("'collideWithSystems': ['sea', 'land']", true);
    check("'collideWithSystems': ['air', 'land', 'sea']", true);
    check("'collideWithSystems': ['land', 'air']", false);
    check("'notCollideWithSystems': ['air']", true);
    check("'notCollideWithSystems': ['sea']", false);
    check("'notCollideWithSystems': ['land', 'sea']", false);
}

TEST_CASE("each set of systems up to the 31st has a layer, and a later one gets a warning") {
    std::string filters, nodes;
    for (int index = 0; index < 33; ++index) {
        const std::string comma = index == 0 ? "" : ", ";
        // The last has the first one's systems.
        filters += comma + "{'collisionSystems': ['all', '" + std::to_string(index % 32) + "']}";
        nodes += comma +
                 node("b", "'collider': {'geometry': {'shape': 0}, 'collisionFilter': " + std::to_string(index) + '}');
    }
    const Import result = imported_gltf(nodes, "'collisionFilters': [" + filters + ']');
    CHECK(result.scene.bodies.at(30).def.layers == 1U << 31);
    CHECK(result.scene.bodies.at(31).def.layers == 1);
    CHECK(result.scene.bodies.at(32).def.layers == 2);
    REQUIRE(result.warnings.size() == 1);
    CHECK_THAT(result.warnings[0], says("a.gltf: collisionFilters[31]: collisionSystems is left out"));
}

TEST_CASE("a trigger is a sensor that goes with its body") {
    const std::string trigger = "'trigger': {'geometry': {'shape': 0}}";
    Run run(imported_gltf(node("b", kCube + ", 'motion': {'linearVelocity': [1, 0, 0]}", "'children': [1]") + ", " +
                          node("zone", "'trigger': {'nodes': [2, 3]}", "'children': [2, 3], 'translation': [0, 2, 0]") +
                          ", " + node("one", trigger) + ", " + node("two", trigger, "'translation': [1, 0, 0]"))
                .scene);
    REQUIRE(run.scene.bodies.size() == 2);
    CHECK(run.data("zone").def.sensor);
    run.step(30);
    CHECK(distance(run.position("zone") - run.position("b"), {0, 2, 0}) < 1e-3);
    CHECK_THAT(run.position("b").x, near(0.5, 1e-3));
}

TEST_CASE("a glTF body with no collider gets a warning if it will fall through the floor") {
    const auto warnings = [](const std::string& motion) {
        return imported_gltf(node("b", "'motion': {" + motion + '}'), "", "", {.floor = true}).warnings;
    };
    CHECK_THAT(warnings("").at(0), says(R"(body "b": neither it nor any body joined to it has a collision shape)"));
    for (const char* held : {"'isKinematic': true", "'gravityFactor': 0", "'mass': 0"}) CHECK(warnings(held).empty());
}

TEST_CASE("a mass or an inertia of 0 is infinite") {
    const auto def = [](const std::string& motion) {
        return Run(imported_gltf(node("b", kCube + ", 'motion': {" + motion + "}")).scene).data("b").def;
    };
    CHECK(def("'mass': 0").locked_travel.y);
    CHECK(def("'inertiaDiagonal': [0, 0, 0]").locked_turn.x);
    CHECK(def("'inertiaDiagonal': [0, 1, 0]").inertia.value().moments.x > 1e5);
    CHECK(def("'mass': 0, 'inertiaDiagonal': [0, 0, 0]").motion == Motion::Kinematic);
}

TEST_CASE("a locked joint brings its two frames together") {
    Run run = jointed(kPinned + limit("angular", "0, 1, 2") + "]", "",
                      "'translation': [0.2, 0.1, 0], 'rotation': [0, 0.1, 0, 1]");
    CHECK(length(run.step(120).position("b")) < 1e-3);
    CHECK(std::abs(run.world.rotation(run.body("b")).y) < 1e-3);
}

TEST_CASE("a drive goes to its limit about or along each axis whatever else is free") {
    const int k = GENERATE(0, 1, 2);
    const double slack = GENERATE(0.0, 0.1);
    const double wider = GENERATE(0.0, 1.0);
    const auto name = [&](int offset) { return std::to_string((k + offset) % 3); };
    const auto drive = [&](const std::string& type) {
        return "], 'drives': [{'type': '" + type + "', 'mode': 'force', 'axis': " + name(0) +
               ", 'velocityTarget': 1, 'damping': 20}]";
    };
    const std::string others =
        limit("angular", name(1), -slack, slack) + ", " + limit("angular", name(2), -wider, wider) + ", ";
    const Vec3 axis = std::array{kX, kY, kZ}[k];
    Run turning = jointed(kPinned + others + limit("angular", name(0), -0.1, 0.4) + drive("angular"));
    const Quat q = turning.step(90).world.rotation(turning.body("b"));
    CHECK(distance({q.x, q.y, q.z}, std::sin(0.2) * axis) < 3e-3);
    Run sliding =
        jointed("'limits': [" + others + limit("angular", name(0)) + ", " + limit("linear", name(1) + ", " + name(2)) +
                ", " + limit("linear", name(0), -0.1, 0.4) + drive("linear"));
    CHECK(distance(sliding.step(90).position("b"), 0.4 * axis) < 3e-3);
}

TEST_CASE("limits on several axes make a cone and a rope") {
    Run cone = jointed(kPinned + limit("angular", "0, 2", 0, 0.5) + "]", ", 'angularVelocity': [1, 0, 1]");
    CHECK_THAT(std::acos(rotate(cone.step(60).world.rotation(cone.body("b")), kY).y), near(0.5, 0.02));
    Run rope = jointed("'limits': [" + limit("linear", "0, 1, 2", 0, 1) + "]", ", 'linearVelocity': [2, 2, 0]");
    CHECK_THAT(length(rope.step(60).position("b")), near(1, 0.02));
}

TEST_CASE("a drive by acceleration is scaled by the mass that it moves") {
    Run run = jointed(
        "'drives': [{'type': 'angular', 'mode': 'acceleration', 'axis': 1, 'velocityTarget': 1, 'damping': 1}]");
    CHECK_THAT(run.step(60).world.angular_velocity(run.body("b")).y, near(1 - std::exp(-1.0), 0.01));
}

TEST_CASE("a glTF material keeps its static friction and its rules, with no warning") {
    const auto material = [](const std::string& keys) {
        const Import result = imported_gltf(node("b", "'collider': {'geometry': {'shape': 0}, 'physicsMaterial': 0}"),
                                            "'physicsMaterials': [{" + keys + "}]");
        CHECK(result.warnings.empty());
        return result.scene.bodies.at(0).material;
    };
    CHECK(material("") == Material{});
    CHECK(material("'staticFriction': 0.8, 'dynamicFriction': 0.3") ==
          Material{.friction = 0.3, .static_friction = 0.8});
    CHECK(material("'dynamicFriction': 0.3") == Material{.friction = 0.3, .static_friction = 0.6});
    CHECK(material("'frictionCombine': 'average', 'restitutionCombine': 'minimum'") ==
          Material{.friction_rule = Combine::Mean, .restitution_rule = Combine::Min});
    CHECK(material("'frictionCombine': 'maximum', 'restitutionCombine': 'multiply'") ==
          Material{.friction_rule = Combine::Max, .restitution_rule = Combine::Product});
    CHECK_THROWS_WITH(material("'frictionCombine': 'minimun'"),
                      says("physicsMaterials[0].frictionCombine: unknown rule") && says(R"("minimum")"));
}

TEST_CASE("two glTF materials combine their frictions by the extension's precedence") {
    // A cube slides on a floor for half a second. Their frictions are 0.2 and 0.5.
    const auto friction = [](const std::string& of_cube, const std::string& of_floor) {
        Run run(imported_gltf(node("floor", "'collider': {'geometry': {'shape': 1}, 'physicsMaterial': 1}") + ", " +
                                  node("b",
                                       "'motion': {'linearVelocity': [5, 0, 0]}, "
                                       "'collider': {'geometry': {'shape': 0}, 'physicsMaterial': 0}",
                                       "'translation': [0, 0.5, 0]"),
                              "'physicsMaterials': [{'dynamicFriction': 0.2, 'frictionCombine': '" + of_cube +
                                  "'}, {'dynamicFriction': 0.5, 'frictionCombine': '" + of_floor + "'}]",
                              ", {'type': 'plane'}")
                    .scene);
        return (5 - run.step(30).world.velocity(run.body("b")).x) / (0.5 * 9.81);
    };
    CHECK_THAT(friction("minimum", "average"), near(0.35, 0.01));
    CHECK_THAT(friction("minimum", "maximum"), near(0.2, 0.01));
    CHECK_THAT(friction("multiply", "maximum"), near(0.5, 0.01));
    CHECK_THAT(friction("multiply", "multiply"), near(0.1, 0.01));
}

TEST_CASE("glTF colliders that merge into one mesh keep their materials, up to 255") {
    // A box of the default material, then tetrahedra that each have a friction of their own.
    const auto merged = [](int meshes) {
        std::string children, nodes, materials;
        for (int k = 0; k < meshes; ++k) {
            const std::string comma = k == 0 ? "" : ", ";
            children += comma + std::to_string(k + 1);
            nodes +=
                ", " + node("m", "'collider': {'geometry': {'mesh': 0}, 'physicsMaterial': " + std::to_string(k) + '}');
            materials += comma + "{'dynamicFriction': " + std::to_string(k + 1) + '}';
        }
        return imported_gltf(
            node("b", kCube + ", 'motion': {'isKinematic': true}", "'children': [" + children + ']') + nodes,
            "'physicsMaterials': [" + materials + ']');
    };
    const Import two = merged(1);
    const Mesh& mesh = std::get<Mesh>(shape_of(two.scene, 0));
    CHECK(mesh.materials == std::vector<Material>{{}, {.friction = 1, .static_friction = 0.6}});
    CHECK(mesh.triangle_materials == std::vector<std::uint8_t>{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1});

    const Import many = merged(255);
    CHECK(std::get<Mesh>(shape_of(many.scene, 0)).materials.size() == 255);
    CHECK(std::get<Mesh>(shape_of(many.scene, 0)).triangle_materials.back() == 0);
    CHECK_THAT(many.warnings.at(1), says("a mesh holds 255 materials"));
}

TEST_CASE("what a glTF file says in vain gets a warning that names it") {
    const auto check = [](const Import& result, const std::string& warning) {
        CHECK_THAT(result.warnings.at(0), says("a.gltf: " + warning));
        CHECK_NOTHROW(Run(result.scene).step(1));
    };
    check(imported_gltf(node("b", kCube + ", 'motion': {'mas': 1}")),
          R"(nodes[0].extensions.KHR_physics_rigid_bodies.motion: the key "mas" is not read; did you mean "mass"?)");
    check(imported_gltf(node("b", "'motion': {}, 'collider': {'geometry': {'mesh': 0}}")),
          R"(node 0 ("b"): a mesh that is dynamic)");
    check(imported_gltf(node("b", "'motion': {}, 'collider': {'geometry': {'shape': 1}}"), "", ", {'type': 'torus'}"),
          R"(node 0 ("b"): a shape of type "torus")");
    check(imported_gltf(node("b", "'collider': {'geometry': {'shape': 0}, 'physicsMaterial': 0}"),
                        "'physicsMaterials': [{'restitution': 2}]"),
          "physicsMaterials[0]: restitution is lowered to 1");
    check(imported_gltf(node("b", kCube, "'motion': {}")), R"(nodes[0]: the key "motion" is not read)");
    check(imported_gltf(node("b", kCube) + ", {'extensions': {'KHR_physics_rigid_body': {}}}"),
          R"(extension "KHR_physics_rigid_body": it is not read)");
    check(imported_gltf(node("b", kCube) + ", " + node("t", "'trigger': {'nodes': [], 'filter': 0}")),
          R"(nodes[1].extensions.KHR_physics_rigid_bodies.trigger: the key "filter" is not read)");
    check(imported_gltf("{'mesh': 0}"), "the scene: it has no bodies");
}

TEST_CASE("a required glTF extension is refused or warned of unless only drawing needs it") {
    const auto requiring = [](const std::string& name) {
        return imported_gltf(node("b", kCube) + "], 'extensionsRequired': ['KHR_implicit_shapes', '" + name + "'");
    };
    CHECK(requiring("KHR_lights_punctual").warnings.empty());
    CHECK_THAT(requiring("ACME_portals").warnings.at(0), says(R"(extension "ACME_portals": it is not read)"));
    CHECK_THROWS_WITH(requiring("OMI_physics_body"),
                      says(R"(extensionsRequired[1]: the file needs "OMI_physics_body")"));
}

TEST_CASE("a bad glTF file is refused with its place and its fault") {
    CHECK_THROWS_WITH(imported_gltf(node("b", "'collider': {'geometry': {'shape': 7}}")),
                      says("collider.geometry.shape: no shapes[7]; the file has 1"));
    CHECK_THROWS_WITH(imported_gltf(node("b", "'collider': {'geometry': {}}")),
                      says("collider.geometry: give exactly one"));
    CHECK_THROWS_WITH(imported_gltf(node("b", kCube, "'rotation': [0, 0, 0, 0]")),
                      says("nodes[0].rotation: this is no rotation"));
    CHECK_THROWS_WITH(imported_gltf(node("b", "'motion': {'mass': -1}")), says("motion.mass: must not be negative"));
    CHECK_THROWS_WITH(jointed("'limits': [" + limit("linear", "3") + "]"),
                      says("limits[0].linearAxes[0]: expected a whole number from 0 to 2"));
}
