// What every reader needs to find a file, to open it and to refuse it.
#pragma once

#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>
#include <vector>

#include "checks/memory.hpp"

namespace cairn {

/// Throws "where: cause" as bad input.
[[noreturn]] void refuse_file(const std::string& where, const std::string& cause);

/// Refuses a folder, and a file above `most_gibibytes`.
std::ifstream open_file(const std::filesystem::path& file, int most_gibibytes);
/// All of a regular file, of 1 GiB at most.
std::string file_contents(const std::filesystem::path& file);

/// Calls read(), and reports a lack of memory with the size of the file.
template <class Read>
auto reading(const std::filesystem::path& file, const Read& read) {
    std::error_code has_no_size;
    const std::size_t bytes = file_size(file, has_no_size);
    return check::memory(has_no_size ? check::Size{" for a stream"} : check::Size{" for a file of ", bytes, " bytes"},
                         read);
}

/// While it lives, it lists every file that its thread opens: a scene, its meshes, their buffers. Logs do not nest.
struct InputLog {
    InputLog();
    InputLog(const InputLog&) = delete;
    InputLog& operator=(const InputLog&) = delete;
    ~InputLog();

    std::vector<std::filesystem::path> files;
};

/// In lower case, with its dot.
std::string extension_of(const std::filesystem::path& file);
/// The path that one file gives for another: in UTF-8, from its own folder, and perhaps with backslashes.
std::filesystem::path path_beside(const std::filesystem::path& file, std::string_view reference);
/// Turns "%20" into a space.
std::string percent_decoded(std::string_view uri);

}  // namespace cairn
