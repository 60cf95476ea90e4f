// What the readers need beyond <cairn/input_file.hpp>: finding the files that a file names, and running out of memory.
#pragma once

#include <cairn/input_file.hpp>
#include <string_view>

#include "checks/memory.hpp"

namespace cairn {

/// Calls read(). If that runs out of memory, throws an Error of kind OutOfMemory that gives the size of the file.
template <class Read>
auto with_memory_check(const std::filesystem::path& file, const Read& read) {
    std::error_code has_no_size;
    const std::size_t bytes = file_size(file, has_no_size);
    return check::memory(has_no_size ? check::Size{" for a stream"} : check::Size{" for a file of ", bytes, " bytes"},
                         read);
}

/// Resolves a path that is written inside `file`. It is in UTF-8, may have backslashes for slashes, and starts from
/// the folder of `file` unless it is absolute.
std::filesystem::path path_beside(const std::filesystem::path& file, std::string_view reference);

/// Undoes the escapes of a URI, so that "%20" becomes a space.
std::string percent_decoded(std::string_view uri);

}  // namespace cairn
