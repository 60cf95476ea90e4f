#include "workspace.hpp"

#include <sys/wait.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <sstream>

namespace fs = std::filesystem;

namespace {

std::string as_one_word(const std::string& text) {
    std::string word = "'";
    for (const char letter : text) word += letter == '\'' ? std::string(R"('\'')") : std::string(1, letter);
    return word + '\'';
}

}  // namespace

std::string contents_of(const fs::path& path) {
    const std::ifstream file(path, std::ios::binary);
    INFO(path);
    REQUIRE(file.is_open());
    std::ostringstream text;
    text << file.rdbuf();
    return text.str();
}

Workspace::Workspace() {
    std::string name = fs::temp_directory_path() / "cairn-test-XXXXXX";
    REQUIRE(mkdtemp(name.data()) != nullptr);
    root_ = name;
    fs::create_directory(path(""));
}

Workspace::~Workspace() {
    std::error_code ignored;
    fs::remove_all(root_, ignored);
}

std::vector<std::string> Workspace::files() const {
    std::vector<std::string> names;
    for (const fs::directory_entry& entry : fs::directory_iterator(path(""))) names.push_back(entry.path().filename());
    std::ranges::sort(names);
    return names;
}

std::string Workspace::read(const std::string& name) const {
    return contents_of(path(name));
}

void Workspace::write(const std::string& name, const std::string& contents) const {
    fs::create_directories(path(name).parent_path());
    std::ofstream(path(name), std::ios::binary) << contents;
}

Outcome Workspace::shell(const std::string& command) const {
    const std::string variables = "unset DISPLAY WAYLAND_DISPLAY XDG_RUNTIME_DIR; export CUDA_VISIBLE_DEVICES= PATH=" +
                                  as_one_word(CAIRN_PROGRAM_DIR) + ":\"$PATH\" SOURCE=" + as_one_word(CAIRN_SOURCE_DIR);
    const std::string line =
        variables + "; cd " + as_one_word(path("")) + " && { " + command + "; } </dev/null >../out 2>../err";
    const int status = std::system(line.c_str());
    REQUIRE(WIFEXITED(status));
    return {WEXITSTATUS(status), contents_of(root_ / "out"), contents_of(root_ / "err")};
}

std::string Workspace::output_of(const std::string& command) const {
    const Outcome outcome = shell(command);
    CAPTURE(command, outcome.err);
    REQUIRE(outcome.status == 0);
    return outcome.out;
}

void check_fails(const Workspace& folder, const std::string& command, int status, const std::string& fault) {
    const Outcome outcome = folder.shell(command);
    INFO(command);
    CHECK(outcome.status == status);
    CHECK(outcome.out.empty());
    CHECK_THAT(outcome.err, has(fault));
}

std::string fixture(const std::string& name) {
    return contents_of(fs::path(CAIRN_SOURCE_DIR) / "tests/tools/fixtures" / name);
}
