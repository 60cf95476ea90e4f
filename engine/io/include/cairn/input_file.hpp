// Opens files with the checks and the errors of Cairn's own readers, and tells which files a load has opened.
#pragma once

#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

namespace cairn {

/// Throws a cairn::Error of kind BadInput that says "where: cause", with any control characters escaped.
[[noreturn]] void refuse_file(const std::string& where, const std::string& cause);

/// Opens a file, a pipe or a device to read its bytes. Throws cairn::Error if that fails, for a folder, and for a file
/// larger than `most_gibibytes`.
[[nodiscard]] std::ifstream open_file(const std::filesystem::path& file, int most_gibibytes);

/// All the bytes of a file. Throws cairn::Error unless it is a regular file of 1 GiB at most.
[[nodiscard]] std::string file_contents(const std::filesystem::path& file);

/// The extension by which a reader is chosen: in lower case and with its dot, such as ".urdf".
[[nodiscard]] std::string extension_of(const std::filesystem::path& file);

/// While it lives, it lists every file that cairn::io opens to read on the same thread: a scene, its meshes and their
/// buffers. A file that is opened twice is listed twice. A thread may have only one log at a time.
struct InputLog {
    InputLog();
    InputLog(const InputLog&) = delete;
    InputLog& operator=(const InputLog&) = delete;
    ~InputLog();

    std::vector<std::filesystem::path> files;
};

}  // namespace cairn
