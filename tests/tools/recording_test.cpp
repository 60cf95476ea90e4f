// Recordings, `cairn diff` and `cairn export`.
#include "records/recording.hpp"

#define XXH_INLINE_ALL
#include <sys/resource.h>
#include <xxhash.h>

#include <cairn/cairn.hpp>
#include <sstream>

#include "records/comparison.hpp"
#include "scenes/library.hpp"
#include "workspace.hpp"

using namespace cairn;
using namespace cairn::tool;

namespace {

/// Two balls that drift apart from each other, by 0.25 s a step. The second has this speed along x.
std::string drifting_pair(const std::string& speed, const std::string& name = "probe") {
    return R"({"gravity": [0, 0, 0], "time_step": 0.25, "substeps": 1, "steps": 8, "bodies": [
        {"shape": {"type": "sphere", "radius": 0.5}, "position": [0, 9, 0]},
        {"shape": {"type": "sphere", "radius": 0.5}, "name": ")" +
           name + R"(", "velocity": [)" + speed + ", 0, 0]}]}";
}

void record(const Workspace& folder, const std::string& name, const std::string& scene, const std::string& flags = "") {
    folder.write("scene.json", scene);
    static_cast<void>(folder.output_of("cairn run scene.json --record " + name + ' ' + flags));
}

std::string differences(const Workspace& folder, const std::string& arguments) {
    const Outcome outcome = folder.shell("cairn diff " + arguments);
    CHECK(outcome.status == 1);
    return outcome.out;
}

}  // namespace

TEST_CASE("a recording gives back every step's bits in any order and is smaller than they are") {
    const Workspace folder;
    static_cast<void>(folder.output_of("cairn run pile --bodies 500 --steps 150 --threads 1 --record film"));
    const Scene scene = scenes::make("pile", 500);
    World world({.device = DeviceKind::Cpu, .threads = 1});
    const std::vector<BodyId> bodies = add_scene(world, scene);
    std::vector<Frame> frames;
    for (int step = 0; step <= 150; ++step) {
        frames.push_back({step, world.hash(), world.states(bodies)});
        world.step(scene.time_step);
    }
    Recording recording(folder.path("film"));
    REQUIRE(recording.last_step() == 150);
    for (int i = 0; i <= 150; ++i) {
        const Frame& expected = frames[i * 7 % 151];
        const Frame& found = recording.frame(expected.step);
        CHECK(found.hash == expected.hash);
        CHECK((found.bodies == expected.bodies));
    }
    CHECK(folder.read("film").size() < frames.size() * bodies.size() * sizeof(BodyState) / 2);
}

TEST_CASE("a recording with any byte changed or any end cut off is refused") {
    const Workspace folder;
    const std::string whole = fixture("version_1.recording");
    const auto refused = [&](const std::string& bytes) {
        folder.write("film", bytes);
        CHECK_THROWS_AS(Recording(folder.path("film")), Error);
    };
    for (std::size_t place = 0; place < whole.size(); ++place) {
        std::string changed = whole;
        changed[place] ^= 1;
        refused(changed);
        refused(whole.substr(0, place));
    }
    refused(whole + '\0');
    folder.write("film", whole.substr(0, 8) + '\2' + whole.substr(9));
    check_fails(folder, "cairn export film", 2, "film: this recording has version 2");
}

TEST_CASE("a block that claims 32 GiB is refused before room is made for it") {
    const auto word = [](std::uint64_t value) { return std::string(reinterpret_cast<const char*>(&value), 8); };
    // A Zstandard frame with an eight-byte size and no data.
    const std::string frame = "\x28\xB5\x2F\xFD\xE0" + word(1ULL << 35) + std::string("\1\0\0", 3);
    std::string file("CAIRNREC\1\0\0\0", 12);
    std::uint64_t sum = XXH3_64bits(file.data(), file.size());
    for (const std::string& block : {frame, std::string()}) {
        sum = XXH3_64bits_withSeed(block.data(), block.size(), sum);
        file += word(block.size()) + word(sum) + block;
    }
    const Workspace folder;
    folder.write("film", file);
    CHECK_THROWS_WITH(Recording(folder.path("film")), has("not sound"));
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    CHECK(usage.ru_maxrss < 4 << 20);  // KiB
}

TEST_CASE("a recording of version 1 still exports") {
    const Workspace folder;
    folder.write("film", fixture("version_1.recording"));
    const std::string expected =
        "step,time,body,x,y,z,qx,qy,qz,qw,vx,vy,vz,wx,wy,wz,name\n"
        "0,0,0,0,1,0,0,0,0,1,2,0,0,0,0,0,\"probe\"\n"
        "2,0.5,0,1,1,0,0,0,0,1,2,0,0,0,0,0,\"probe\"\n"
        "3,0.75,0,1.5,1,0,0,0,0,1,2,0,0,0,0,0,\"probe\"\n";
    CHECK(folder.output_of("cairn export film") == expected);
    CHECK(folder.output_of("cairn export film --csv out && cat out") == expected);
    check_fails(folder, "cairn export film --csv film", 2, "one of the inputs");
    check_fails(folder, "cairn export out", 2, "out: this is not a recording");
    check_fails(folder, "cairn run film", 2, "a recording can't be stepped");
}

TEST_CASE("a body's name stays text in CSV") {
    const Workspace folder;
    record(folder, "film", drifting_pair("2", R"(=1+1,\"a\"\nb)"), "--steps 0");
    CHECK(folder.output_of("cairn export film").ends_with(",\"'=1+1,\"\"a\"\"\nb\"\n"));
}

TEST_CASE("diff names the first step and the body that differ and by how much") {
    const Workspace folder;
    record(folder, "slow", drifting_pair("2"));
    record(folder, "again", drifting_pair("2", "renamed"), "--threads 2");
    record(folder, "fast", drifting_pair("2.5"));
    CHECK(folder.output_of("cairn diff slow again") == "steps 0 to 8: the same bits\n");
    CHECK(differences(folder, "slow fast") ==
          "1 body first differs at step 0\n"
          "  body 1 (\"probe\") by 0 m, 0 rad, 0.5 m/s, 0 rad/s\n"
          "furthest at step 8: body 1 (\"probe\") by 1 m, 0 rad, 0.5 m/s, 0 rad/s\n"
          "the scene has changed\n");
    // They part by 0.125 m a step.
    CHECK_THAT(differences(folder, "slow fast --tolerance 0.3"), has("tolerance at step 3\n") && has("by 0.375 m"));
    CHECK_THAT(folder.output_of("cairn diff slow fast --tolerance 1"), has("within the tolerance"));
}

TEST_CASE("diff compares runs of different lengths only if asked to") {
    const Workspace folder;
    record(folder, "whole", drifting_pair("2"));
    record(folder, "start", drifting_pair("2"), "--steps 3 --save saved");
    static_cast<void>(
        folder.output_of("cairn run saved --steps 5 --record end; cairn run ragdoll --steps 8 --record doll"));
    CHECK_THAT(differences(folder, "whole end"), has("the first has steps 0 to 8, and the second steps 3 to 8"));
    CHECK_THAT(folder.output_of("cairn diff whole end --shared-steps"), has("steps 3 to 8: the same bits"));
    CHECK_THAT(differences(folder, "whole doll"), has("the counts of bodies differ: 2 and"));
    record(folder, "first", drifting_pair("2"), "--steps 1");
    CHECK_THAT(differences(folder, "first end --shared-steps"), has("there is no step"));
}

TEST_CASE("a comparison measures turns and finds hashes that part between recorded bodies") {
    const Scene scene{.bodies = {{}}};
    const BodyState turned{.rotation = rotation_about({0, 1, 0}, 0.25)};
    const BodyState same_turn{.rotation = {0, 0, 0, -1}};
    Comparison exact(scene, std::nullopt);
    exact.add({1, 7, {}}, {1, 8, {}});
    exact.add({2, 7, {{}}}, {2, 8, {turned}});
    CHECK(exact.disagreement().at(0) == "the hashes first differ at step 1");
    CHECK(exact.disagreement().at(2) == "  body 0 by 0 m, 0.25 rad, 0 m/s, 0 rad/s");

    Comparison loose(scene, pose_tolerance(0.2));
    loose.add({1, 7, {{}}}, {1, 8, {same_turn}});
    CHECK(loose.agrees());
    loose.add({2, 7, {{}}}, {2, 8, {turned}});
    CHECK(!loose.agrees());
}
