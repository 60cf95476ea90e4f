// `cairn check`.
#include <fstream>

#include "records/recording.hpp"
#include "workspace.hpp"

using namespace cairn::tool;

namespace {

/// A ball that drifts along x for 2 s, by 0.25 s a step.
std::string drifting(const std::string& speed, const std::string& expect = "{}") {
    return R"({"gravity": [0, 0, 0], "time_step": 0.25, "substeps": 1, "steps": 8, "expect": )" + expect +
           R"(, "bodies": [{"shape": {"type": "sphere", "radius": 0.5}, "name": "probe", "velocity": [)" + speed +
           ", 0, 0]}]}";
}

class Suite : public Workspace {
public:
    explicit Suite(const std::string& scene, const std::string& flags = "") {
        write("a.json", scene);
        static_cast<void>(output_of("cairn check . --update " + flags));
    }

    [[nodiscard]] std::string failure(const std::string& flags = "", int status = 1) const {
        const Outcome outcome = shell("cairn check . " + flags);
        CHECK(outcome.status == status);
        return outcome.out;
    }

    /// Makes the baseline that of an engine whose ball is 1 mm further on from step 5.
    void forge_baseline(int simulation_version) const {
        std::filesystem::rename(path("a.json.baseline"), path("true"));
        Recording truth(path("true"));
        RunInfo info = truth.info();
        info.simulation_version = simulation_version;
        std::ofstream out(path("a.json.baseline"), std::ios::binary);
        RecordingWriter forged(out, info);
        for (int step = 0; step <= truth.last_step(); ++step) {
            Frame frame = truth.frame(step);
            if (step >= 5) {
                frame.bodies[0].position.x += 0.001;
                ++frame.hash;
            }
            forged.add(frame);
        }
        forged.finish();
    }
};

}  // namespace

TEST_CASE("a scene fails without a baseline and passes with the one that update writes") {
    const Workspace folder;
    folder.write("a.json", drifting("2"));
    const Outcome missing = folder.shell("cairn check .");
    CHECK(missing.status == 1);
    CHECK_THAT(missing.out, has("FAILED a.json: there is no baseline"));
    const std::string baseline = folder.output_of("cairn check . --update --threads 1 >/dev/null; cat a.json.baseline");
    CHECK_THAT(folder.output_of("cairn check . --threads 2"), has("ok     a.json: the same bits\n1 of 1 scene passed"));
    CHECK_THAT(folder.output_of("cairn check a.json --update --threads 2"), has("1 of 1 scene updated"));
    CHECK(folder.read("a.json.baseline") == baseline);
}

TEST_CASE("a check tells a changed scene from a changed engine") {
    const Suite suite(drifting("2"));
    SECTION("scene") {
        suite.write("a.json", drifting("2.5"));
        CHECK_THAT(suite.failure(),
                   has("at step 0") && has("0.5 m/s") && has("the scene has changed") && !has("engine"));
    }
    SECTION("engine") {
        suite.forge_baseline(cairn::kSimulationVersion + 1);
        CHECK_THAT(suite.failure(), has("1 body first differs at step 5") && has("body 0 (\"probe\") by 0.001 m") &&
                                        has("the engine has changed") && !has("the scene has changed"));
    }
    SECTION("engine with the same version") {
        suite.forge_baseline(cairn::kSimulationVersion);
        CHECK_THAT(suite.failure(), has("without a new version"));
        CHECK_THAT(suite.output_of("cairn check . --tolerance 0.002"), has("within the tolerance"));
    }
    SECTION("bodies and steps") {
        suite.write("a.json", R"({"steps": 3, "bodies": []})");
        CHECK_THAT(suite.failure(), has("the baseline has 1 body, and the scene has 0") && has("the scene has 0 to 3"));
    }
}

TEST_CASE("a check keeps to the baseline's precision unless it is given another") {
    const Suite suite(drifting("2"), "--precision double");
    CHECK_THAT(suite.output_of("cairn check ."), has("the same bits"));
    CHECK_THAT(suite.failure("--precision float"), has("the precision has changed, from double to float"));
    CHECK_THAT(suite.output_of("cairn check . --update"), has("in double"));
}

TEST_CASE("a scene's own tolerances bound each quantity") {
    const Suite suite(drifting("2", R"({"baseline_every": 2})"));
    suite.write("a.json", drifting("2.5", R"({"tolerance": {"position": 1, "velocity": 0.5}})"));
    CHECK_THAT(suite.output_of("cairn check ."), has("within the tolerance; furthest at step 8"));
    suite.write("a.json", drifting("2.5", R"({"tolerance": {"velocity": 0.4}})"));
    CHECK_THAT(suite.failure(), has("tolerance at step 0"));
    // It is 0.375 m off at step 3, for which this baseline has no bodies.
    suite.write("a.json", drifting("2.5", R"({"tolerance": {"position": 0.3}})"));
    CHECK_THAT(suite.failure(), has("tolerance at step 4"));
}

TEST_CASE("a vehicle has no gap, and nor has the joint of a disabled body") {
    // The first body falls, and would leave the second far behind.
    const Suite suite(R"({"steps": 30, "expect": {"max_joint_gap": 0.001},
        "shapes": {"ball": {"type": "sphere", "radius": 0.5}},
        "bodies": [{"shape": "ball"}, {"shape": "ball", "position": [2, 0, 0], "enabled": false}],
        "joints": [{"type": "ball", "bodies": [0, 1]}, {"type": "vehicle", "body": 0, "wheels": [{}]}]})");
    CHECK_THAT(suite.output_of("cairn check ."), has("1 of 1 scene passed"));
}

TEST_CASE("a body that ends outside its region fails the check and stops the update") {
    const Suite suite(drifting("2", R"({"ends_in": [{"body": "probe", "low": [3, -1, -1], "high": [4, 1, 1]}]})"));
    const std::string baseline = suite.read("a.json.baseline");
    suite.write("a.json", drifting("2", R"({"ends_in": [{"body": 0, "low": [5.5, -1, -1], "high": [6, 1, 1]}]})"));
    CHECK_THAT(suite.failure(), has(R"(body 0 ("probe") ends at [4, 0, 0], 1.5 m outside the region)"));
    CHECK_THAT(suite.failure("--update"), has("the baseline was not written"));
    CHECK(suite.read("a.json.baseline") == baseline);
    CHECK(suite.files() == std::vector<std::string>{"a.json", "a.json.baseline"});
}

TEST_CASE("a joint's gap counts only the ways in which it should not move") {
    // The kinematic body can't be held back, so it opens the joint by 0.5 m a step.
    const auto outcome = [](const std::string& joint) {
        const Workspace folder;
        folder.write("a.json", R"({"time_step": 0.25, "steps": 8, "expect": {"max_joint_gap": 1.2}, "bodies": [
            {"shape": {"type": "sphere", "radius": 0.1}, "motion": "kinematic", "velocity": [2, 0, 0]},
            {"shape": {"type": "sphere", "radius": 0.1}, "locked_travel": {"x": true, "y": true, "z": true}}],
            "joints": [{"name": "link", "bodies": [1, 0], "type": )" +
                                   joint + "}]}");
        return folder.shell("cairn check . --update").out;
    };
    for (const char* joint :
         {R"("ball")", R"("slider", "axis": [0, 1, 0])", R"("six_axis", "along": {"z": {}})",
          R"("wheel", "suspension": {})", R"("distance", "anchor_a": [0, 0, 0], "limits": [0, 0])"}) {
        CHECK_THAT(outcome(joint), has(R"(joint 0 ("link") has a gap of 1.5 m at step 3)") && has("4 m at step 8"));
    }
    for (const char* joint : {R"("slider", "axis": [1, 0, 0])", R"("six_axis", "along": {"x": {}})",
                              R"("distance", "limits": [0, 3])", R"("ignored_pair")"}) {
        CHECK_THAT(outcome(joint), has("ok     a.json"));
    }
}

TEST_CASE("expectations that make no sense are refused by their place") {
    const Suite suite(drifting("2"));
    const auto fault = [&](const std::string& expect) {
        suite.write("a.json", drifting("2", expect));
        return suite.failure("", 2);
    };
    CHECK_THAT(fault(R"({"ends_in": [{"body": "prob", "low": [0, 0, 0], "high": [1, 1, 1]}]})"),
               has(R"(expect.ends_in[0].body: no body named "prob"; did you mean "probe"?)"));
    CHECK_THAT(fault(R"({"ends_in": [{"body": 0, "low": [2, 0, 0], "high": [1, 1, 1]}]})"), has("is above"));
    CHECK_THAT(fault(R"({"tolerance": {"position": -1}})"), has("expect.tolerance.position: expected a number from 0"));
    CHECK_THAT(fault(R"({"baseline_every": 0})"), has("expect.baseline_every"));
}

TEST_CASE("a check goes on past a broken scene and puts every verdict in JUnit XML as text") {
    const Suite suite(drifting("2"));
    suite.write("<b>&\"\x01\xFF\xC3\xA9.json", drifting("2"));
    suite.write("c.json", "{");
    suite.write("d.json", drifting("2"));
    suite.write("d.json.baseline", suite.read("a.json.baseline").substr(0, 50));
    CHECK_THAT(suite.failure("--junit out.xml", 2), has("ERROR  c.json") && has("cut short") && has("1 of 4 scenes"));
    const std::string xml = suite.read("out.xml");
    CHECK_THAT(xml, has(R"(tests="4" failures="1" errors="2")"));
    CHECK_THAT(xml, has("name=\"&#60;b&#62;&#38;&#34;&#xFFFD;&#xFFFD;\xC3\xA9.json\""));
    CHECK_THAT(xml, has(R"(<failure message="there is no baseline)") && has(R"(<error message="./c.json)"));
}

TEST_CASE("a check refuses a folder with nothing to check and an output that is an input") {
    const Suite suite(drifting("2"));
    check_fails(suite, "mkdir empty; cairn check empty", 2, "empty: there is no .json");
    check_fails(suite, "cairn check nowhere", 2, "nowhere: cannot be read");
    check_fails(suite, "cairn check . --junit a.json.baseline", 2, "one of the inputs");
    check_fails(suite, "cairn check . --device cuda", 3, "cairn: ");
}

TEST_CASE("a snapshot is checked from the step at which it was saved") {
    const Suite suite(drifting("2"));
    static_cast<void>(suite.output_of("cairn run a.json --steps 3 --save b.snapshot && cairn check . --update"));
    CHECK_THAT(suite.output_of("cairn check ."), has("2 of 2 scenes passed"));
    CHECK_THAT(suite.output_of("cairn diff a.json.baseline b.snapshot.baseline --shared-steps"),
               has("steps 3 to 8: the same"));
}
