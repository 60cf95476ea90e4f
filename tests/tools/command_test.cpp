#include <algorithm>
#include <cairn/scene_file.hpp>
#include <nlohmann/json.hpp>
#include <sstream>

#include "step_times.hpp"
#include "workspace.hpp"

using namespace cairn;

namespace {

nlohmann::json report_of(const std::string& arguments) {
    const std::string out = Workspace().output_of("cairn run --json " + arguments);
    CHECK(out.find('\n') == out.size() - 1);
    return nlohmann::json::parse(out);
}

std::vector<BodyState> parse_states(std::string text) {
    const std::string header = "body,x,y,z,qx,qy,qz,qw,vx,vy,vz,wx,wy,wz\n";
    REQUIRE(text.starts_with(header));
    std::ranges::replace(text, ',', ' ');
    std::istringstream rows(text.substr(header.size()));
    std::vector<BodyState> states;
    for (std::size_t body = 0; rows >> body;) {
        CHECK(body == states.size());
        auto& [p, q, v, w] = states.emplace_back();
        rows >> p.x >> p.y >> p.z >> q.x >> q.y >> q.z >> q.w >> v.x >> v.y >> v.z >> w.x >> w.y >> w.z;
    }
    return states;
}

}  // namespace

TEST_CASE("the JSON report is one line that holds the documented fields") {
    const nlohmann::json report = report_of("tower --bodies 5 --steps 20 --precision double");
    CHECK(report.at("scene") == "tower");
    CHECK(report.at("device") == "cpu");
    CHECK(report.at("precision") == "double");
    CHECK(report.at("bodies") == 6);
    CHECK(report.at("joints") == 0);
    CHECK(report.at("steps") == 20);
    CHECK(report.at("last_step").at("contacts") == 5);
    CHECK(report.at("startup_ms") > 0);
    CHECK(report.at("mean_ms") > 0);
    CHECK(report.at("p99_ms") >= report.at("mean_ms"));
    CHECK(report.at("max_ms") >= report.at("p99_ms"));
    CHECK(report.at("memory_bytes") > 0);
    CHECK(report.at("frozen_bodies") == nlohmann::json::array());
    CHECK_FALSE(report.contains("stages"));
}

TEST_CASE("the reported hash follows the steps and the solver's flags but not the threads") {
    const auto hash = [](const std::string& flags) { return report_of("ragdoll --steps 30 " + flags).at("hash"); };
    const nlohmann::json plain = hash("--threads 1");
    CHECK(hash("--threads 3") == plain);
    CHECK(hash("--profile") == plain);
    CHECK(hash("--steps 31") != plain);
    CHECK(hash("--precision double") != plain);
    CHECK(hash("--substeps 3") != plain);
}

TEST_CASE("a profile names the stages, whose times fit within the step's") {
    const nlohmann::json report = report_of("pile --bodies 50 --steps 20 --profile");
    CHECK(report.at("stages").front().at("name") == "broad phase");
    CHECK(report.at("stages").back().at("name") == "commit");
    for (const nlohmann::json& stage : report.at("stages")) CHECK(stage.at("mean_ms") >= 0);
    double total = 0;
    for (const nlohmann::json& stage : report.at("stages")) total += stage.at("mean_ms").get<double>();
    CHECK(total > 0);
    CHECK(total <= report.at("mean_ms").get<double>());
    CHECK_THAT(Workspace().output_of("cairn run anvil --steps 8 --profile"),
               has(report.at("stages").at(0).at("name").get<std::string>()));
}

TEST_CASE("the first five steps are timed apart only in a longer run") {
    const auto summary = [](int steps) {
        tool::StepTimes times(steps);
        for (int step = steps; step > 0; --step) times.add(step);
        return times.summary();
    };
    CHECK(summary(205).startup == 205 + 204 + 203 + 202 + 201);
    CHECK(summary(205).mean == 100.5);
    CHECK(summary(205).p99 == 198);
    CHECK(summary(205).max == 200);
    CHECK(summary(5).startup == 0);
    CHECK(summary(5).mean == 3);
    CHECK(summary(0).mean == 0);
}

TEST_CASE("the summary names the scene and the device and ends with the hash") {
    const Outcome outcome = Workspace().shell("cairn run ragdoll --steps 30 --threads 2");
    CHECK(outcome.status == 0);
    CHECK_THAT(outcome.out, has("ragdoll: 12 bodies, 10 joints"));
    CHECK_THAT(outcome.out, has("cpu (2 threads), float\nno GPU "));
    CHECK_THAT(outcome.out, has("0.50 s in 30 steps"));
    CHECK(outcome.out.ends_with(report_of("ragdoll --steps 30").at("hash").get<std::string>() + '\n'));
    CHECK(outcome.err.empty());
}

TEST_CASE("the state file reads back as the bits that the library gives") {
    const Workspace folder;
    folder.write("scene.json", fixture("version_1.json"));
    const Precision precision = GENERATE(Precision::Float, Precision::Double);
    const std::string flag = precision == Precision::Double ? "double" : "float";
    CHECK_THAT(folder.output_of("cairn run scene.json --state 'état final.csv' --precision " + flag), has("40 steps"));

    World world({.device = DeviceKind::Cpu, .precision = precision});
    const std::vector<BodyId> bodies = add_scene(world, read_scene(folder.path("scene.json")));
    for (int step = 0; step < 40; ++step) world.step(0.01);
    CHECK(parse_states(folder.read("état final.csv")) == world.states(bodies));
}

TEST_CASE("a run obeys the gravity and the time step and the length that its file gives") {
    const Workspace folder;
    folder.write("fall.json", R"({"gravity": [2, 0, 0], "time_step": 0.01, "steps": 300,
        "bodies": [{"shape": {"type": "sphere", "radius": 1}, "position": [0, 5, 0], "velocity": [0, 0, -1]}]})");
    CHECK_THAT(folder.output_of("cairn run fall.json --state state.csv"), has("3.00 s"));
    const BodyState ball = parse_states(folder.read("state.csv")).at(0);
    CHECK_THAT(ball.velocity.x, near(6, 1e-3));
    CHECK_THAT(ball.position.x, near(9, 0.04));
    CHECK_THAT(ball.position.y, near(5, 1e-6));
    CHECK_THAT(ball.position.z, near(-3, 1e-3));
}

TEST_CASE("a run names a body that blows up and goes on") {
    // At a metre a step, it crosses the edge of the world's range in its third.
    const Workspace folder;
    folder.write("edge.json", R"({"time_step": 0.1, "steps": 5, "shapes": {"ball": {"type": "sphere", "radius": 1}},
        "bodies": [{"shape": "ball"}, {"shape": "ball", "name": "lost", "position": [999999997.5, 0, 0], "velocity": [10, 0, 0]}]})");
    const Outcome outcome = folder.shell("cairn run edge.json --precision double --json");
    CHECK(outcome.status == 0);
    CHECK(outcome.err == "cairn: warning: body 1 (\"lost\") blew up at step 3, and was frozen\n");
    CHECK(nlohmann::json::parse(outcome.out).at("frozen_bodies") == nlohmann::json::array({1}));
}

TEST_CASE("a run that fails leaves every file as it was") {
    const Workspace folder;
    const std::string scene = fixture("version_1.json");
    folder.write("scene.json", scene);
    folder.write("bad.json", "{}");
    folder.write("old.csv", "earlier results");
    check_fails(folder, "cairn run bad.json --state old.csv", 2, "bad.json");
    check_fails(folder, "cairn run bad.json --state new.csv", 2, "bad.json");
    check_fails(folder, "cairn run scene.json --state ./scene.json", 2, "one of the inputs");
    // The limit on a file's size stands in for a full disk.
    check_fails(folder, "trap '' XFSZ; ulimit -f 1; cairn run pile --steps 0 --state old.csv", 2,
                "old.csv: cannot be written");
    CHECK(folder.read("old.csv") == "earlier results");
    CHECK(folder.read("scene.json") == scene);
    CHECK(folder.files() == std::vector<std::string>{"bad.json", "old.csv", "scene.json"});
}

TEST_CASE("an output that the shell has opened is added to and keeps its order") {
    const Workspace folder;
    const std::string run = "cairn run anvil --steps 1 --json --state ";
    const std::string state = folder.output_of(run + "state >/dev/null; cat state");
    const auto log_after = [&](const std::string& ending) {
        folder.write("log", "earlier\n");
        return folder.output_of("{ " + run + ending + "; } >/dev/null; cat log");
    };
    CHECK(log_after("/dev/stdout >>log").starts_with("earlier\n" + state + R"({"scene":)"));
    CHECK(log_after("log >>log").starts_with("earlier\n" + state + R"({"scene":)"));
    CHECK(log_after("/dev/stdout >log").starts_with(state + R"({"scene":)"));
    CHECK(log_after("/dev/stderr 2>>log") == "earlier\n" + state);
    CHECK(log_after("/dev/fd/3 3>>log") == "earlier\n" + state);
}

TEST_CASE("an output that can't be written is refused before the first step") {
    const Workspace folder;
    const std::string endless = "timeout 60 cairn run pile --steps 2000000000 --state ";
    check_fails(folder, endless + "missing/state.csv", 2, "missing/state.csv: cannot be written");
    check_fails(folder, endless + ".", 2, ".: cannot be written");
}

TEST_CASE("bad usage gets a message that names the fault and exit status 2") {
    const Workspace folder;
    const auto check = [&](const std::string& command, const std::string& fault) {
        check_fails(folder, command, 2, fault);
    };
    check("cairn", "a command is needed");
    check("cairn walk", "walk");
    check("cairn run", "SCENE");
    check("cairn run pile --fast", "--fast");
    check("cairn run pile --steps -1", R"(--steps: expected a whole number from 0 to 2147483647, found "-1")");
    check("cairn run pile --bodies 5,000", R"(--bodies: expected a whole number from 1 to 10000000, found "5,000")");
    check("cairn run pile --device gpu", R"(--device: expected auto|cpu|cuda, found "gpu")");
    check("cairn run anvil --state --json", R"(--state: expected a path, found "--json"; if that is its name)");
    check("cairn run a.urdf --package-path --floor", "--package-path: expected a path");
    check("cairn run 'a\tb.json'", R"(a\tb.json: cannot be read)");
    check("cairn run piel", R"(no file or built-in scene named "piel"; did you mean "pile"?)");
    check("cairn run ragdoll --bodies 5", "ragdoll: this scene has only one size");
    check("cairn run scene.json --bodies 5", "only a built-in scene can be given a size");
    check("cairn run missing.json", "missing.json: cannot be read: No such file");
    check("cairn run ./", "./: cannot be read: Is a directory");
    check("cairn scenes >/dev/full", "standard output cannot be written");
}

TEST_CASE("help and the version go to standard output") {
    CHECK_THAT(Workspace().output_of("cairn --help"), has("devices"));
    CHECK_THAT(Workspace().output_of("cairn run --help"), has("--state FILE"));
    CHECK(Workspace().output_of("cairn --version").starts_with("cairn 0."));
}

TEST_CASE("with no usable card every command gives the same reason and cuda is exit status 3") {
    const Workspace folder;
    const auto reason = report_of("anvil --steps 1").at("gpu_problem").get<std::string>();
    REQUIRE_FALSE(reason.empty());
    CHECK_THAT(folder.output_of("cairn devices"), has("cuda  not usable: " + reason + "\nauto  takes cpu\n"));
    check_fails(folder, "cairn run anvil --device cuda --json", 3, reason);
    CHECK_FALSE(report_of("anvil --steps 1 --device cpu").contains("gpu_problem"));
}

TEST_CASE("the list of devices counts the CPU's threads") {
    const std::string expected = "cpu   " + std::to_string(find_devices().cpu_threads) + " thread";
    CHECK_THAT(Workspace().output_of("cairn devices"), has(expected));
}
