#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "support/catch.hpp"

/// How a command ended, and what it printed.
struct Outcome {
    int status = 0;
    std::string out, err;
};

/// A folder for one test. It starts empty and is removed at the end.
class Workspace {
public:
    Workspace();
    Workspace(const Workspace&) = delete;
    Workspace& operator=(const Workspace&) = delete;
    ~Workspace();

    [[nodiscard]] std::filesystem::path path(const std::string& name) const { return root_ / "folder" / name; }
    /// The names in the folder, sorted.
    [[nodiscard]] std::vector<std::string> files() const;
    [[nodiscard]] std::string read(const std::string& name) const;
    void write(const std::string& name, const std::string& contents) const;

    /// Runs a line of the shell in the folder. `cairn` is the program that was built, and it sees no GPU and no
    /// display. $SOURCE is the root of the repository.
    [[nodiscard]] Outcome shell(const std::string& command) const;
    /// The standard output of a command that must succeed.
    [[nodiscard]] std::string output_of(const std::string& command) const;

private:
    std::filesystem::path root_;
};

/// The command must print nothing on standard output, and name the fault on standard error.
void check_fails(const Workspace& folder, const std::string& command, int status, const std::string& fault);

/// The bytes of a file, which must exist.
std::string contents_of(const std::filesystem::path& path);

/// The contents of a file in tests/tools/fixtures.
std::string fixture(const std::string& name);

/// For `CHECK_THAT(text, has("part"))`.
inline auto has(const std::string& part) {
#if CAIRN_CATCH_VERSION == 2
    return Catch::Matchers::Contains(part);
#else
    return Catch::Matchers::ContainsSubstring(part);
#endif
}
