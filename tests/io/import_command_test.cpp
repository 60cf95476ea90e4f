#include "io/files.hpp"

using namespace cairn::test;

TEST_CASE("cairn run takes a robot with its flags and warns on standard error") {
    const Workspace folder;
    folder.write("Bras.URDF", replaced(contents(io_fixture("arm.urdf")), "</robot>", "<gazebo/></robot>"));
    const Outcome plain = folder.shell("cairn run Bras.URDF --steps 2 --json");
    CHECK(plain.status == 0);
    CHECK(plain.err == "cairn: warning: Bras.URDF: line 44: <gazebo> in <robot> is not read\n");
    CHECK(plain.out.starts_with('{'));

    const std::string run = "cairn run --steps 2 ";
    CHECK_THAT(folder.output_of(run + "Bras.URDF"), has("5 bodies"));
    CHECK_THAT(folder.output_of(run + "--floor --servos --pose elbow=1 --pose shoulder=-0.5 Bras.URDF"),
               has("6 bodies"));
    CHECK_THAT(folder.output_of(run + "Bras.URDF --base floating --self-collision"), has("6 bodies"));
    CHECK_THAT(folder.output_of(run + "Bras.URDF --base floating --no-floor"), has("5 bodies"));
}

TEST_CASE("cairn run finds a package by its flag or by ROS_PACKAGE_PATH") {
    const Workspace folder;
    folder.write("elsewhere/parts/wedge.obj", contents(io_fixture("wedge.obj")));
    folder.write("a.urdf", replaced(contents(io_fixture("arm.urdf")), R"(<sphere radius="0.05"/>)",
                                    "<mesh filename='package://parts/wedge.obj'/>"));
    CHECK(folder.shell("cairn run a.urdf --steps 1").status == 2);
    CHECK(folder.shell("cairn run --package-path elsewhere a.urdf --steps 1").status == 0);
    CHECK(folder.shell("ROS_PACKAGE_PATH=lost:elsewhere cairn run a.urdf --steps 1").status == 0);
}

TEST_CASE("an import flag that is wrong or would have no effect is refused") {
    const Workspace folder;
    folder.write("a.json", R"({"bodies": []})");
    const auto check = [&](const std::string& arguments, const std::string& fault) {
        const Outcome outcome = folder.shell("cairn run " + arguments);
        CHECK(outcome.status == 2);
        CHECK_THAT(outcome.err, has(fault));
    };
    check("pile --floor", "only an imported file");
    check("a.json --floor", "can be given a floor");
    check("a.glb --servos", "for a .urdf file only");
    check("a.urdf --pose elbow", "--pose: expected JOINT=NUMBER");
    check("a.urdf.xacro", "run `xacro`");
}

TEST_CASE("no output takes the place of a file that the scene reads") {
    const Workspace folder;
    const std::string mesh = contents(io_fixture("wedge.obj"));
    folder.write("wedge.obj", mesh);
    folder.write("a.json", R"({"steps": 1, "bodies": [{"shape": {"type": "hull", "file": "wedge.obj"}}]})");
    folder.write("a.urdf", replaced(contents(io_fixture("arm.urdf")), R"(<sphere radius="0.05"/>)",
                                    "<mesh filename='wedge.obj'/>"));
    for (const std::string command : {"run a.json --state", "run a.urdf --save", "run a.json --record",
                                      "batch a.urdf --worlds 1 --results", "check a.json --junit"}) {
        const Outcome outcome = folder.shell("cairn " + command + " ./wedge.obj");
        CHECK(outcome.status == 2);
        CHECK_THAT(outcome.err, has("./wedge.obj: this file is one of the inputs"));
    }
    CHECK(folder.read("wedge.obj") == mesh);
}
