// The small public headers that tools are built on.
#include <cairn/input_file.hpp>
#include <cairn/json_record.hpp>
#include <cairn/messages.hpp>
#include <cairn/state_file.hpp>
#include <sstream>

#include "io/files.hpp"

using namespace cairn;
using namespace cairn::test;

TEST_CASE("An input log lists a scene and then the mesh that it names") {
    const Workspace folder;
    folder.write("rock.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    folder.write("scene.json", R"({"bodies": [{"shape": {"type": "mesh", "file": "rock.obj"}}]})");
    InputLog log;
    static_cast<void>(read_scene(folder.path("scene.json")));
    CHECK(log.files == std::vector{folder.path("scene.json"), folder.path("rock.obj")});
}

TEST_CASE("A JSON record gives its members, and names the place and the key of one that is wrong") {
    const JsonRecord record(R"({"world": 9007199254740991, "ms": 0.25, "steps": 7, "ok": true, "on": "cuda"})",
                            "line 3");
    constexpr auto kDevices = std::to_array<std::string_view>({"cpu", "cuda"});
    CHECK(record.whole("world") == 9007199254740991U);
    CHECK(record.number("ms") == 0.25);
    CHECK(record.count("steps") == 7);
    CHECK(record.boolean("ok"));
    CHECK(record.string("on") == "cuda");
    CHECK(record.choice("on", kDevices) == 1);

    CHECK_THROWS_WITH(record.count("world"), has("line 3: world: expected a whole number from 0 to 2147483647"));
    CHECK_THROWS_WITH(record.number("hash"), R"(line 3: the key "hash" is missing)");
    CHECK_THROWS_WITH(record.refuse("steps", "an even count"), "line 3: steps: expected an even count, found 7");
    CHECK_THROWS_WITH(JsonRecord("{", "line 4"), has("line 4: not JSON"));
}

TEST_CASE("A trajectory's rows have the time and the scene's names, and no name for a body beyond the scene's") {
    const Scene scene{.time_step = 0.25, .bodies = {{.name = "=door"}}};
    const std::vector<BodyState> states{{.position = {1, 2, 3}}, {.velocity = {0.1, 0, 0}}};
    std::ostringstream out;
    write_trajectory_header(out);
    write_trajectory_rows(out, scene, 6, states);
    CHECK(out.str() ==
          "step,time,body,x,y,z,qx,qy,qz,qw,vx,vy,vz,wx,wy,wz,name\n"
          "6,1.5,0,1,2,3,0,0,0,1,0,0,0,0,0,0,\"'=door\"\n"
          "6,1.5,1,0,0,0,0,0,0,1,0.1,0,0,0,0,0,\n");
}

TEST_CASE("A name in a message is escaped, and a near miss gets a suggestion") {
    constexpr auto kKnown = std::to_array<std::string_view>({"cube", "ball"});
    CHECK(in_quotes("a\n\x1b") == R"("a\n\u001b")");
    CHECK(suggestion("cueb", kKnown) == R"(; did you mean "cube"?)");
    CHECK(suggestion("wedge", kKnown) == R"(; the choices are "cube", "ball")");
}
