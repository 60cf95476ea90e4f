// The container format of snapshots and recordings: a sequence of compressed blocks with chained checksums.
// docs/regression.md has the layout.
#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>
#include <vector>

namespace cairn::tool {

struct FileKind {
    std::string_view magic;  ///< Eight letters.
    std::string_view name;   ///< For messages.
    std::uint32_t version;   ///< The version that is written, and the newest that is read.
};

/// Whether the file starts with these bytes. Anything but a regular file gives false and is not opened, since reading
/// from a pipe would consume its bytes.
[[nodiscard]] bool file_starts_with(const std::filesystem::path& path, std::string_view magic);

/// Throws std::system_error as soon as the stream fails.
class BlockWriter {
public:
    BlockWriter(std::ostream& out, const FileKind& kind);

    void add(std::string_view block);
    /// Writes the end marker. Without it, a reader refuses the file as cut short.
    void finish() { put({}); }

private:
    void put(std::string_view packed);

    std::ostream& out_;
    std::uint64_t checksum_ = 0;
};

class BlockReader {
public:
    /// Reads the whole file once. Refuses one that is of another kind, newer, cut short or altered.
    BlockReader(const std::filesystem::path& path, const FileKind& kind);

    [[nodiscard]] std::size_t size() const { return blocks_.size(); }
    [[nodiscard]] std::string read(std::size_t block);

    /// Refuses the file unless the condition holds.
    void require(bool condition) const;

private:
    struct ByteRange {
        std::uint64_t offset = 0, size = 0;
    };

    [[nodiscard]] std::string bytes_at(ByteRange range);

    std::string name_;
    std::ifstream file_;
    std::uint64_t file_size_ = 0;
    std::vector<ByteRange> blocks_;
};

}  // namespace cairn::tool
