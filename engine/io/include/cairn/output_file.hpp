#pragma once

#include <filesystem>
#include <functional>
#include <ostream>

namespace cairn {

/// A file that is written whole or not at all. Make it before the work whose result it will hold.
class OutputFile {
public:
    /// Throws cairn::Error if the file could not be written. Leaves nothing on the disk.
    explicit OutputFile(std::filesystem::path path);

    /// Replaces the file with what `contents` writes. After any failure an older file is as it was.
    void write(const std::function<void(std::ostream&)>& contents) const;

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    /// A pipe, a device, or a file that was handed over open, as by `>> log`. It is added to, and never replaced.
    [[nodiscard]] bool is_stream() const { return is_stream_; }

private:
    std::filesystem::path path_;
    bool is_stream_ = false;
};

}  // namespace cairn
