// What every reader needs to open a file and to take its text apart, whatever the locale.
#pragma once

#include <filesystem>
#include <fstream>
#include <optional>
#include <string>
#include <string_view>

namespace cairn {

/// Throws "where: cause" as bad input.
[[noreturn]] void refuse_file(const std::string& where, const std::string& cause);

/// Refuses a folder, and a file above `most_gibibytes`.
std::ifstream open_file(const std::filesystem::path& file, int most_gibibytes);
/// All of a regular file, of 1 GiB at most.
std::string file_contents(const std::filesystem::path& file);

/// In lower case, with its dot.
std::string extension_of(const std::filesystem::path& file);
/// The path that one file gives for another: in UTF-8, from its own folder, and perhaps with backslashes.
std::filesystem::path path_beside(const std::filesystem::path& file, std::string_view reference);
/// Turns "%20" into a space.
std::string percent_decoded(std::string_view uri);

std::string_view without_byte_order_mark(std::string_view text);
/// Takes the next run of characters that are not blank off the front. It is empty at the end.
std::string_view take_word(std::string_view& text);
/// Empty unless the whole word is a finite number.
std::optional<double> number_in(std::string_view word);
/// Why number_in refused the word.
std::string not_a_number(std::string_view word);

/// The bytes of a little-endian whole number or float.
std::uint32_t unsigned_at(std::string_view bytes, std::size_t offset, std::size_t size = 4);
float float_at(std::string_view bytes, std::size_t offset);

}  // namespace cairn
