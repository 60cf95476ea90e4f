#include <cairn/scene_file.hpp>
#include <regex>
#include <sstream>

#include "workspace.hpp"

using namespace cairn;

namespace {

Scene parse(const std::string& text) {
    std::istringstream stream(text);
    return read_scene(stream, "folder/sample.json");
}

/// Files of version 1 must be read for ever, so this fixture never changes.
Scene version_1() {
    return parse(fixture("version_1.json"));
}

std::string replaced(const std::string& text, const std::string& pattern, const std::string& replacement) {
    std::string result = std::regex_replace(text, std::regex(pattern), replacement);
    REQUIRE(result != text);
    return result;
}

std::string with_shape(const std::string& shape) {
    return R"({"bodies": [{"motion": "static", "shape": )" + shape + "}]}";
}

/// Two cubes, "a" and one that has these keys.
std::string with_body(const std::string& keys, const std::string& joints = "") {
    return R"({"shapes": {"cube": {"type": "box", "half_extents": [1, 1, 1]}},)"
           R"("bodies": [{"shape": "cube", "name": "a"}, {)" +
           keys + R"(}], "joints": [)" + joints + "]}";
}

std::string with_cube(const std::string& keys) {
    return with_body(R"("shape": "cube", )" + keys);
}

std::string with_joint(const std::string& keys) {
    return with_body(R"("shape": "cube", "position": [0, 3, 0])", '{' + keys + '}');
}

std::string with_hinge(const std::string& keys) {
    return with_joint(R"("type": "hinge", "bodies": [0, 1], )" + keys);
}

void check_refused(const std::string& text, const std::string& fault) {
    const Workspace folder;
    folder.write("bad.json", text);
    const Outcome outcome = folder.shell("cairn run bad.json --json --steps 1");
    INFO(text.substr(0, 300));
    CHECK(outcome.status == 2);
    CHECK(outcome.out.empty());
    CHECK_THAT(outcome.err, has("cairn: bad.json: " + fault));
}

}  // namespace

TEST_CASE("a scene file's settings are read") {
    const Scene scene = version_1();
    CHECK(scene.name == "every key");
    CHECK(scene.gravity == Vec3{0.5, -3.7, 0.25});
    CHECK(scene.time_step == 0.01);
    CHECK(scene.steps == 40);
    CHECK_FALSE(scene.sleep);
}

TEST_CASE("every type of shape is read by name or in place") {
    const Scene scene = version_1();
    REQUIRE(scene.bodies.size() == 7);
    const auto shape = [&](int body) { return scene.shapes.at(scene.bodies[body].shape).geometry; };
    const Mesh mesh = std::get<Mesh>(shape(0));
    CHECK(mesh.vertices == std::vector<Vec3>{{-9, 0, -9}, {-9, 0, 9}, {9, 0, 9}, {9, 0, -9}});
    CHECK(mesh.triangles == decltype(mesh.triangles){{0, 1, 2}, {0, 2, 3}});
    CHECK(std::get<Box>(shape(1)).half_extents == Vec3{4, 0.5, 3});
    CHECK(std::get<Sphere>(shape(2)).radius == 0.4);
    CHECK(std::get<Capsule>(shape(3)).radius == 0.2);
    CHECK(std::get<Capsule>(shape(3)).half_height == 0.3);
    CHECK(std::get<Cylinder>(shape(4)).radius == 0.35);
    CHECK(std::get<Cylinder>(shape(4)).half_height == 0.15);
    CHECK(std::get<Hull>(shape(5)).points ==
          std::vector<Vec3>{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0.1, 0.1, 0.1}});
    CHECK(std::get<Sphere>(shape(6)).radius == 0.125);
}

TEST_CASE("every key of a body is read") {
    const Scene scene = version_1();
    const SceneBody& ball = scene.bodies.at(2);
    CHECK(ball.name == "boule à facettes");
    CHECK(ball.def.motion == Motion::Dynamic);
    CHECK(ball.def.position == Vec3{1, 2, -1});
    CHECK(ball.def.rotation == Quat{0, 0.6, 0, 0.8});
    CHECK(ball.def.density == 250);
    CHECK(ball.def.velocity == Vec3{0.1, 0.2, 0.3});
    CHECK(ball.def.angular_velocity == Vec3{4, 5, 6});
    CHECK(ball.def.linear_damping == 0.05);
    CHECK(ball.def.angular_damping == 0.15);
    CHECK(ball.material == Material{.friction = 0.9, .restitution = 0.45, .rolling_resistance = 0.02});
    CHECK(scene.bodies.at(0).def.motion == Motion::Static);
    CHECK(scene.bodies.at(1).def.motion == Motion::Kinematic);
    CHECK(scene.bodies.at(1).def.surface_velocity == Vec3{2, 0, 0});
    CHECK(scene.bodies.at(3).def.mass == 7.5);
}

TEST_CASE("every key of a joint is read and its bodies go by index or by name") {
    const std::vector<SceneJoint> joints = version_1().joints;
    std::vector<std::pair<std::size_t, std::size_t>> pairs;
    pairs.reserve(joints.size());
    for (const SceneJoint& joint : joints) pairs.emplace_back(joint.body_a.value(), joint.body_b.value());
    REQUIRE(pairs == decltype(pairs){{2, 3}, {3, 4}, {1, 5}, {5, 6}});
    CHECK(std::get<BallJoint>(joints[0].def).anchor == Vec3{1.5, 2, -1});
    CHECK(std::get<FixedJoint>(joints[3].def).anchor == Vec3{-3, 3, 1});

    const auto hinge = std::get<HingeJoint>(joints[1].def);
    CHECK(hinge.anchor == Vec3{2.5, 2, -1});
    CHECK(hinge.axis == Vec3{0, 0, 1});
    CHECK(hinge.limits.value().lower == -4);
    CHECK(hinge.limits.value().upper == 7);
    CHECK(hinge.motor.value().speed == 1.5);
    CHECK(hinge.motor.value().max_force == 20);
    CHECK_FALSE(hinge.motor.value().target);

    const auto slider = std::get<SliderJoint>(joints[2].def);
    CHECK(slider.anchor == Vec3{-3, 2, 1});
    CHECK(slider.axis == Vec3{0, 1, 0});
    CHECK(slider.limits.value().lower == -0.25);
    CHECK(slider.limits.value().upper == 0.75);
    CHECK(slider.motor.value().target == 0.5);
    CHECK(slider.motor.value().max_force == 3000);
}

TEST_CASE("keys that are left out take the documented defaults") {
    const Scene scene = parse(with_joint(R"("type": "hinge", "bodies": [null, 1])"));
    CHECK(scene.name == "sample");
    CHECK(scene.gravity == Vec3{0, -9.81, 0});
    CHECK(scene.time_step == 1.0 / 60);
    CHECK(scene.steps == 600);
    CHECK(scene.sleep);

    const SceneBody& body = scene.bodies.at(0);
    CHECK(body.def.motion == Motion::Dynamic);
    CHECK(body.def.rotation == Quat{0, 0, 0, 1});
    CHECK(body.def.density == 1000);
    CHECK_FALSE(body.def.mass);
    CHECK(body.def.linear_damping == 0);
    CHECK(body.def.angular_damping == 0);
    CHECK(body.material == Material{.friction = 0.6, .restitution = 0, .rolling_resistance = 0});
    for (const Vec3& v : {body.def.position, body.def.velocity, body.def.angular_velocity, body.def.surface_velocity}) {
        CHECK(v == Vec3{0, 0, 0});
    }

    CHECK_FALSE(scene.joints.at(0).body_a);
    const auto hinge = std::get<HingeJoint>(scene.joints.at(0).def);
    CHECK(hinge.anchor == Vec3{0, 3, 0});
    CHECK(hinge.axis == Vec3{1, 0, 0});
    CHECK_FALSE(hinge.limits);
    CHECK_FALSE(hinge.motor);
}

TEST_CASE("bodies share equal shapes that are written in place") {
    const Scene scene = parse(R"({"bodies": [{"shape": {"type": "sphere", "radius": 1}},
        {"shape": {"type": "sphere", "radius": 2}}, {"shape": {"type": "sphere", "radius": 1}}]})");
    CHECK(scene.shapes.size() == 2);
    CHECK(scene.bodies[0].shape == scene.bodies[2].shape);
}

TEST_CASE("a scene gives the same result however it was saved") {
    const Workspace folder;
    const auto final_state = [&](const std::string& name, const std::string& text) {
        folder.write(name, text);
        CHECK_THAT(folder.output_of("cairn run \"" + name + "\" --state state.csv"), has("7 bodies, 4 joints"));
        return folder.read("state.csv");
    };
    const std::string clean = fixture("version_1.json");
    const std::string expected = final_state("clean.json", clean);
    CHECK(final_state("mark.json", "\xEF\xBB\xBF" + clean) == expected);
    CHECK(final_state("windows.json", replaced(clean, "\n", "\r\n")) == expected);
    CHECK(final_state("one_line.json", replaced(clean, "\n *", "")) == expected);
    CHECK(final_state("tabs.json", replaced(clean, "    ", "\t")) == expected);
    CHECK(final_state("comments.json", "/* by Zoë */" + replaced(clean, "\n", " // a note\n")) == expected);
    CHECK(final_state("escapes.json", replaced(clean, R"(\["boule à)", R"(["boule \u00e0)")) == expected);
    CHECK(final_state("floats.json", replaced(clean, R"((: |\[|, )(\d+)([,\]]))", "$1$2.0e0$3")) == expected);
    CHECK(final_state("Mes scènes/l'été (copie 2).JSON", clean) == expected);
}

TEST_CASE("a file that is not JSON is refused with the line of the fault") {
    const std::string at_line = "not JSON in UTF-8: parse error at line ";
    check_refused("", at_line + '1');
    check_refused("{\n\"bodies\": [],\n}", at_line + '3');
    check_refused("{\"bodies\": [\n{\"shape\": ", at_line + '2');
    check_refused("{\"bodies\": [],\n\"time_step\": NaN}", at_line + '2');
    check_refused("{\"bodies\": [],\n\"time_step\": 0,01}", at_line + '2');
    check_refused(R"({"bodies": []} {"bodies": []})", at_line + '1');
    check_refused(std::string("\xFF\xFE{\0}\0", 6), "it is in UTF-16; save it as UTF-8");
    check_refused(std::string("{\0}\0", 4), "it is in UTF-16; save it as UTF-8");
    check_refused("{\"bodies\": [],\n\"hit_speed\": 1e999\n}", "line 2: a number is too large");
    check_refused("{\"bodies\": [],\n\"hit_speed\": 99e307\n}", "line 2: a number is too large");
    check_refused("{\"bodies\": []," + std::string(50'000, '\n') + "oops}", at_line + "50001");
    check_refused("{\"bodies\": [],\n\"name\": \"caf\xE9\"}", at_line + '2');  // Latin-1
    check_refused(std::string(10'000, '['), "arrays and objects are nested more than 128 deep");
}

TEST_CASE("the usual slips in JSON get a hint") {
    CHECK_THROWS_WITH(parse(with_cube(R"("mass": 2,5)")), says("look for a decimal comma"));
    CHECK_THROWS_WITH(parse(with_cube(R"("position": [0,05, 1, 2])")), says("look for a decimal comma"));
    CHECK_THROWS_WITH(parse(with_cube(R"("position": [0,5, 1, 2])")), says("look for a decimal comma"));
    CHECK_THROWS_WITH(parse(with_cube(R"("mass": 2,)")), says("no comma after the last item"));
    CHECK_THROWS_WITH(parse(with_cube(R"("position": [0, 1, 2,])")), says("no comma after the last item"));
    CHECK_THROWS_WITH(parse("{\"name\": \"open,\n\"bodies\": []}"), says("line 1") && says("a missing quote"));
    for (const std::string path : {R"(parts\cube.stl)", R"(C:\users\a.stl)", R"(parts\rock.stl)"})
        CHECK_THROWS_WITH(parse(with_shape(R"({"type": "hull", "file": ")" + path + "\"}")),
                          says("in a path, write /"));
}

TEST_CASE("a name in a message has no control characters and is cut between letters") {
    CHECK_THROWS_WITH(parse(with_cube(R"("a\n\u001b": 1)")), says(R"(unknown key "a\n\u001b")"));
    CHECK_THROWS_WITH(parse(R"({"shapes": {"a\tb": {}}})"), says(R"(shapes.a\tb: the key)"));
    const std::string start(63, 'a');
    CHECK_THROWS_WITH(parse(with_cube('"' + start + R"(été": 1)")), says(start + "...\""));
}

TEST_CASE("a bad setting is refused by name") {
    check_refused("[]", "expected an object, found an array of 0");
    check_refused("{}", R"(the key "bodies" is missing)");
    check_refused(R"({"version": 2, "fluids": []})", "version: this file has version 2, and this Cairn reads up to 1");
    check_refused(R"({"bodies": [], "timestep": 1})", R"(unknown key "timestep"; did you mean "time_step"?)");
    check_refused(R"({"bodies": [], "steps": 1, "steps": 2})", R"(the key "steps" is given twice)");
    check_refused(R"({"bodies": [], "steps": 1.5})", "steps: expected a whole number");
    check_refused(R"({"bodies": [], "time_step": 0})", "time_step: must be from 1e-09 to 1000, but is 0");
    check_refused(R"({"bodies": [], "time_step": 1e4})", "time_step: must be from 1e-09 to 1000");
    check_refused(R"({"bodies": [], "gravity": -9.81})", "gravity: expected [x, y, z], found -9.81");
    check_refused(R"({"bodies": [], "gravity": [0, 1e300, 0]})", "gravity: must be finite");
    check_refused(R"({"bodies": [], "sleep": "no"})", R"(sleep: expected true or false, found the string "no")");
}

TEST_CASE("a bad shape is refused with its place and its fault") {
    check_refused(with_shape(R"({"type": "shpere"})"),
                  R"(bodies[0].shape.type: unknown shape type "shpere"; did you mean "sphere"?)");
    check_refused(with_shape(R"({"type": "capsule", "radius": 1})"),
                  R"(bodies[0].shape: the key "half_height" is missing)");
    check_refused(with_shape(R"({"type": "sphere", "radius": -1})"), "bodies[0].shape: radius: must be positive");
    check_refused(with_shape(R"({"type": "hull", "points": [[0, 0, 0], [1, 0, 0], [2, 0, 0], [3, 0, 0]]})"),
                  "bodies[0].shape: points: lie on one line");
    check_refused(with_shape(R"({"type": "mesh", "vertices": [[0, 0, 0], [1, 0, 0]], "triangles": [[0, 1, 2]]})"),
                  "bodies[0].shape.triangles[0][2]: no vertex 2; the mesh has 2");
    check_refused(R"({"bodies": [], "shapes": {"unused": {"type": "sphere", "radius": 0}}})",
                  "shapes.unused: radius: must be positive");
}

TEST_CASE("a bad body is refused with its place and its fault") {
    check_refused(with_body(R"("shape": "cueb")"), R"(bodies[1].shape: no shape named "cueb"; did you mean "cube"?)");
    check_refused(with_body(""), R"(bodies[1]: the key "shape" is missing)");
    check_refused(with_cube(R"("postion": [0, 0, 0])"),
                  R"(bodies[1]: unknown key "postion"; did you mean "position"?)");
    check_refused(with_cube(R"("position": [0, 1])"), "bodies[1].position: expected [x, y, z], found an array of 2");
    check_refused(with_cube(R"("position": [0, "1", 0])"), "bodies[1].position[1]: expected a number");
    check_refused(with_cube(R"("motion": "fixed")"), R"(bodies[1].motion: unknown motion "fixed"; the choices are)");
    check_refused(with_cube(R"("mass": 1, "density": 1)"), R"(bodies[1]: give "density" or "mass", not both)");
    check_refused(with_cube(R"("mass": -1)"), "bodies[1]: mass: ");
    check_refused(with_cube(R"("rotation": [0, 0, 0, 0])"), "bodies[1]: rotation: ");
    check_refused(with_cube(R"("restitution": 2)"), "bodies[1]: restitution: ");
}

TEST_CASE("a bad joint is refused with its place and its fault") {
    check_refused(with_joint(R"("type": "ball", "bodies": [0, 2])"), "joints[0].bodies[1]: no body 2; the scene has 2");
    check_refused(with_joint(R"("type": "ball", "bodies": ["b", 1])"), R"(joints[0].bodies[0]: no body named "b")");
    check_refused(with_joint(R"("type": "ball", "bodies": ["a", 0])"), "joints[0].bodies: a joint needs two different");
    check_refused(with_joint(R"("type": "ball", "bodies": [0, 1], "limits": [0, 1])"),
                  R"(joints[0]: unknown key "limits")");
    check_refused(with_body(R"("shape": "cube", "name": "a")", R"({"type": "ball", "bodies": ["a", null]})"),
                  R"(joints[0].bodies[0]: bodies 0 and 1 are both named "a")");
    check_refused(with_joint(R"("type": "gear", "joints": [1, 2]}, {}, {)"),
                  "joints[0].joints[0]: no earlier joint 1; this gear comes after 0");
    check_refused(with_joint(R"("type": "distance", "bodies": [null, 1])"),
                  R"(joints[0]: the key "anchor_a" is missing)");
    check_refused(with_hinge(R"("motor": {"speed": 1, "target": 1, "max_force": 1})"),
                  R"(joints[0].motor: give exactly one of "speed" and "target")");
    check_refused(with_hinge(R"("limits": [1, -1])"), "joints[0]: limits: ");
    check_refused(with_hinge(R"("axis": [0, 0, 0])"), "joints[0]: axis: ");
}
