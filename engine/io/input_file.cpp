#include <algorithm>
#include <cairn/error.hpp>
#include <cairn/messages.hpp>
#include <cerrno>
#include <system_error>

#include "io/file_reading.hpp"
#include "io/text_parsing.hpp"

namespace cairn {
namespace {

thread_local InputLog* current_log = nullptr;

[[noreturn]] void cannot_read(const std::filesystem::path& file, const std::string& cause) {
    refuse_file(file.string(), "cannot be read: " + cause);
}

}  // namespace

void refuse_file(const std::string& where, const std::string& cause) {
    throw Error(Error::Kind::BadInput, printable(where + ": " + cause));
}

InputLog::InputLog() {
    current_log = this;
}

InputLog::~InputLog() {
    current_log = nullptr;
}

std::ifstream open_file(const std::filesystem::path& file, int most_gibibytes) {
    if (current_log != nullptr) current_log->files.push_back(file);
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
        const bool may_escape = uri[at] == '%' && at + 2 < uri.size();
        const auto byte = may_escape ? parse_integer<unsigned char>(uri.substr(at + 1, 2), 16) : std::nullopt;
        text += byte ? static_cast<char>(*byte) : uri[at];
        if (byte) at += 2;
    }
    return text;
}

}  // namespace cairn
