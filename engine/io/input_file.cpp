#include "io/input_file.hpp"

#include <algorithm>
#include <bit>
#include <cairn/error.hpp>
#include <cerrno>
#include <charconv>
#include <cmath>
#include <system_error>

#include "io/spelling.hpp"

namespace cairn {
namespace {

[[noreturn]] void cannot_read(const std::filesystem::path& file, const std::string& cause) {
    refuse_file(file.string(), "cannot be read: " + cause);
}

bool is_blank(char letter) {
    return letter == ' ' || (letter >= '\t' && letter <= '\r') || letter == '\0';
}

}  // namespace

void refuse_file(const std::string& where, const std::string& cause) {
    throw Error(Error::Kind::BadInput, where + ": " + cause);
}

std::ifstream open_file(const std::filesystem::path& file, int most_gibibytes) {
    std::error_code failed;
    if (is_directory(file, failed)) cannot_read(file, std::generic_category().message(EISDIR));
    std::ifstream stream(file, std::ios::binary);
    if (!stream) cannot_read(file, std::generic_category().message(errno));
    const std::uintmax_t size = file_size(file, failed);
    if (!failed && size > static_cast<std::uintmax_t>(most_gibibytes) << 30) {
        cannot_read(file, "a file of this kind may be " + std::to_string(most_gibibytes) + " GiB at most");
    }
    return stream;
}

std::string file_contents(const std::filesystem::path& file) {
    // A pipe or a device that another file names might never end.
    std::error_code failed;
    if (is_other(file, failed)) cannot_read(file, "it is not a regular file");
    std::ifstream stream = open_file(file, 1);
    const std::uintmax_t size = file_size(file, failed);
    if (failed) cannot_read(file, failed.message());
    std::string bytes(size, '\0');
    if (!stream.read(bytes.data(), static_cast<std::streamsize>(size))) cannot_read(file, "it ended early");
    return bytes;
}

std::string extension_of(const std::filesystem::path& file) {
    std::string extension = file.extension().string();
    for (char& letter : extension) {
        if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
    }
    return extension;
}

std::filesystem::path path_beside(const std::filesystem::path& file, std::string_view reference) {
    std::u8string text(reference.begin(), reference.end());
    std::ranges::replace(text, u8'\\', u8'/');
    return file.parent_path() / std::filesystem::path(text);
}

std::string percent_decoded(std::string_view uri) {
    std::string text;
    for (std::size_t at = 0; at < uri.size(); ++at) {
        unsigned char byte = 0;
        const char* digits = uri.data() + at + 1;
        const bool is_escape =
            uri[at] == '%' && at + 2 < uri.size() && std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
        text += is_escape ? static_cast<char>(byte) : uri[at];
        if (is_escape) at += 2;
    }
    return text;
}

std::string_view without_byte_order_mark(std::string_view text) {
    return text.starts_with("\xEF\xBB\xBF") ? text.substr(3) : text;
}

std::string_view take_word(std::string_view& text) {
    const auto start = std::ranges::find_if_not(text, is_blank);
    const std::string_view word(start, std::find_if(start, text.end(), is_blank));
    text.remove_prefix(start - text.begin() + word.size());
    return word;
}

std::optional<double> number_in(std::string_view word) {
    if (word.starts_with('+')) word.remove_prefix(1);
    double number = 0;
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
    if (error != std::errc() || end != word.data() + word.size() || !std::isfinite(number)) return std::nullopt;
    return number;
}

std::string not_a_number(std::string_view word) {
    if (word.empty()) return "a number is missing";
    std::string with_point(word);
    std::ranges::replace(with_point, ',', '.');
    const bool has_comma = !word.ends_with(',') && number_in(with_point);
    return "expected a finite number, found " + in_quotes(word) +
           (has_comma ? "; save the file with decimal points, not decimal commas" : "");
}

std::uint32_t unsigned_at(std::string_view bytes, std::size_t offset, std::size_t size) {
    std::uint32_t value = 0;
    for (std::size_t k = 0; k < size; ++k)
        value |= std::uint32_t{static_cast<unsigned char>(bytes[offset + k])} << 8 * k;
    return value;
}

float float_at(std::string_view bytes, std::size_t offset) {
    return std::bit_cast<float>(unsigned_at(bytes, offset));
}

}  // namespace cairn
