#include "records/block_file.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>
#include <zstd.h>

#include <bit>
#include <cerrno>
#include <cstring>
#include <system_error>

#include <cairn/input_file.hpp>

namespace cairn::tool {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr int kMostBlockFileGibibytes = 1 << 20;
constexpr std::uint64_t kLargestBlock = std::uint64_t{1} << 36;
// The highest ratio of a valid block: Zstandard spends at least four bytes on each 128 KiB. A block that claims more is
// refused before its memory is allocated.
constexpr std::uint64_t kMostCompression = 1 << 15;

struct BlockHead {
    std::uint64_t size = 0;  ///< 0 ends the file.
    std::uint64_t checksum = 0;
};

template <class T>
std::string bytes_of(const T& value) {
    return {reinterpret_cast<const char*>(&value), sizeof value};
}

/// Each checksum is seeded with the one before, so that a block that was dropped or moved is detected.
std::uint64_t chained(std::uint64_t before, std::string_view bytes) {
    return XXH3_64bits_withSeed(bytes.data(), bytes.size(), before);
}

}  // namespace

bool file_starts_with(const std::filesystem::path& path, std::string_view magic) {
    std::error_code ignored;
    if (!is_regular_file(path, ignored)) return false;
    std::string start(magic.size(), '\0');
    std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
    return start == magic;
}

BlockWriter::BlockWriter(std::ostream& out, const FileKind& kind) : out_(out) {
    const std::string start = std::string(kind.magic) + bytes_of(kind.version);
    out_ << start;
    checksum_ = chained(0, start);
}

void BlockWriter::add(std::string_view block) {
    std::string packed(ZSTD_compressBound(block.size()), '\0');
    const std::size_t size = ZSTD_compress(packed.data(), packed.size(), block.data(), block.size(), 3);
    // The buffer is large enough for any result, so an error can only be a failed allocation.
    if (ZSTD_isError(size) != 0) throw std::bad_alloc();
    put({packed.data(), size});
}

void BlockWriter::put(std::string_view packed) {
    checksum_ = chained(checksum_, packed);
    out_ << bytes_of(BlockHead{packed.size(), checksum_}) << packed;
    if (!out_) throw std::system_error(errno, std::generic_category());
}

BlockReader::BlockReader(const std::filesystem::path& path, const FileKind& kind) : name_(path.string()) {
    std::error_code ignored;
    if (is_other(path, ignored)) refuse_file(name_, "cannot be read: it is not a regular file");
    file_ = open_file(path, kMostBlockFileGibibytes);
    if (!file_starts_with(path, kind.magic)) refuse_file(name_, "this is not a " + std::string(kind.name));
    file_size_ = file_size(path);

    const std::string start = bytes_at({0, kind.magic.size() + sizeof kind.version});
    std::uint32_t version = 0;
    std::memcpy(&version, &start[kind.magic.size()], sizeof version);
    if (version > kind.version) {
        refuse_file(name_, "this " + std::string(kind.name) + " has version " + std::to_string(version) +
                               ", and this Cairn reads up to " + std::to_string(kind.version) + "; use a newer Cairn");
    }
    std::uint64_t offset = start.size();
    std::uint64_t checksum = chained(0, start);
    for (;;) {
        BlockHead head;
        std::memcpy(&head, bytes_at({offset, sizeof head}).data(), sizeof head);
        const ByteRange range{offset + sizeof head, head.size};
        checksum = chained(checksum, bytes_at(range));
        if (checksum != head.checksum) refuse_file(name_, "the file has been altered: a checksum is wrong");
        offset = range.offset + range.size;
        if (range.size == 0) break;
        blocks_.push_back(range);
    }
    if (offset != file_size_) refuse_file(name_, "the file has been altered: it goes on past its end");
}

std::string BlockReader::read(std::size_t block) {
    require(block < blocks_.size());
    const std::string packed = bytes_at(blocks_[block]);
    const std::uint64_t size = ZSTD_getFrameContentSize(packed.data(), packed.size());
    require(size <= kLargestBlock && size / kMostCompression <= packed.size());
    std::string bytes(size, '\0');
    require(ZSTD_decompress(bytes.data(), bytes.size(), packed.data(), packed.size()) == size);
    return bytes;
}

void BlockReader::require(bool condition) const {
    if (!condition) refuse_file(name_, "the file is not sound, though its checksums are right");
}

std::string BlockReader::bytes_at(ByteRange range) {
    if (range.size > file_size_ - range.offset) refuse_file(name_, "the file has been cut short or altered");
    std::string bytes(range.size, '\0');
    if (!file_.seekg(std::streamoff(range.offset)).read(bytes.data(), std::ssize(bytes)))
        refuse_file(name_, "cannot be read to its end");
    return bytes;
}

}  // namespace cairn::tool
