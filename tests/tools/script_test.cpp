// The `cairn` script, with stand-ins for apt and the build tools.
#include "workspace.hpp"

namespace {

class FakeMachine : public Workspace {
public:
    FakeMachine() {
        std::filesystem::create_directory(path("bin"));
        // Every program that the script looks for, so that what the real machine lacks makes no difference.
        for (const char* tool :
             {"apt-get", "c++", "cmake", "ctest", "dpkg-query", "mpiexec.hydra", "mpirun", "ninja", "nvcc",
              "nvidia-smi", "pkg-config", "python3", "sudo", "xauth", "xdotool", "xvfb-run"}) {
            std::filesystem::create_symlink(CAIRN_SOURCE_DIR "/tests/tools/fixtures/fake_tool.sh", path("bin") / tool);
        }
    }

    [[nodiscard]] Outcome script(const std::string& arguments, const std::string& variables = "") const {
        return shell("env -i PATH=\"$PWD/bin:$PATH\" CAIRN_BUILD_DIR=build " + variables + " \"$SOURCE/cairn\" " +
                     arguments);
    }
};

}  // namespace

TEST_CASE("the script installs and builds only what a run needs and keeps that off standard output") {
    const FakeMachine machine;
    const Outcome outcome = machine.script("run 'my scene.json' --json");
    CHECK(outcome.status == 0);
    CHECK(outcome.out == "<cairn><run><my scene.json><--json>");
    CHECK_THAT(outcome.err, has("cairn: installing libqhull-dev\n"));
    CHECK_THAT(machine.read("calls.txt"), has("--target cairn_program\n") && !has("=ON"));
}

TEST_CASE("the script is silent and builds nothing when nothing has changed") {
    const FakeMachine machine;
    REQUIRE(machine.script("view").status == 0);
    const std::string calls = machine.read("calls.txt");
    CHECK_THAT(calls, has("libglfw3-dev") && has("-DCAIRN_BUILD_VIEWER=ON"));
    for (const char* command : {"view", "run pile"}) CHECK(machine.script(command).err.empty());
    CHECK(machine.read("calls.txt") == calls);
}

TEST_CASE("the script builds for MPI only when a batch is under a launcher") {
    for (const char* variables : {"", "SLURM_NTASKS=4", "OMPI_COMM_WORLD_SIZE=1 PMIX_RANK=0"})
        CHECK_THAT(FakeMachine().script("batch pile", variables).err, !has("CAIRN_BUILD_MPI"));
    CHECK_THAT(FakeMachine().script("batch pile --alone", "PMI_SIZE=4").err, !has("CAIRN_BUILD_MPI"));
    for (const char* variables : {"OMPI_COMM_WORLD_SIZE=4", "PMI_SIZE=4", "SLURM_STEP_NUM_TASKS=4", "PMIX_RANK=0"}) {
        CHECK_THAT(FakeMachine().script("batch pile", variables).err,
                   has("-DCAIRN_BUILD_MPI=ON") && has("--target cairn_program cairn_mpi_program"));
    }
}

TEST_CASE("the script builds the rivals only when asked to") {
    const Outcome outcome = FakeMachine().script("rivals");
    CHECK(outcome.out.starts_with("<cairn-rivals>"));
    CHECK_THAT(outcome.err, has("-DCAIRN_BUILD_RIVALS=ON") && has("--target cairn_rivals\n"));
    CHECK_THAT(FakeMachine().script("test").err, !has("CAIRN_BUILD_RIVALS"));
    CHECK_THAT(FakeMachine().script("test", "CAIRN_RIVALS=on").err, has("-DCAIRN_BUILD_RIVALS=ON"));
}

TEST_CASE("the script installs the Python package's tools once, and only for the tests") {
    const FakeMachine machine;
    CHECK_THAT(machine.script("test").err, has("-DCAIRN_BUILD_PYTHON=ON") && has("build/python-env/bin/python"));
    CHECK_THAT(machine.read("calls.txt"), has("pip install") && has("tests/python/requirements.txt"));
    CHECK(machine.script("test").err.empty());
    CHECK_THAT(FakeMachine().script("test", "CAIRN_PYTHON=off").err, !has("ython"));
    CHECK_THAT(FakeMachine().script("run pile").err, !has("ython"));
}

TEST_CASE("the script hands the arguments of test to CTest") {
    const Outcome outcome = FakeMachine().script("test -R 'two words'");
    CHECK(outcome.out.starts_with("<ctest>"));
    CHECK(outcome.out.ends_with("<-R><two words>"));
}

TEST_CASE("the script has nvcc build for each kind of card in the machine") {
    CHECK_THAT(FakeMachine().script("devices").err, has("-DCMAKE_CUDA_ARCHITECTURES=89;120\n"));
    CHECK_THAT(FakeMachine().script("devices", "CAIRN_CUDA=off").err, has("-DCAIRN_CUDA=OFF") && !has("nvcc"));
}

TEST_CASE("the script configures again for another toolkit or host compiler") {
    for (const char* change : {"NVCC_RELEASE=13.1", "CUDAHOSTCXX=g++-12"}) {
        const FakeMachine machine;
        REQUIRE(machine.script("devices").status == 0);
        CHECK_THAT(machine.script("devices", change).err, has("cairn: configuring"));
    }
}

TEST_CASE("the script runs nothing after a failed install or build and says what to try") {
    const auto check = [](const std::string& tool, const std::string& advice) {
        const Outcome outcome = FakeMachine().script("run pile", "FAILING_TOOL=" + tool);
        CHECK(outcome.status == 125);
        CHECK(outcome.out.empty());
        CHECK_THAT(outcome.err, has(advice));
    };
    check("apt-get", "As root, run: apt-get install libqhull-dev");
    check("cmake", "CAIRN_CUDA=off");
}
