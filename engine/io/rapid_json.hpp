// RapidJSON's reader and writer, and a stream to read a file through.
#pragma once

#include <algorithm>
#include <istream>
#include <new>
#include <string>

#include "io/words.hpp"

// Its stack adds to a null pointer to learn that it has no room yet.
#ifdef __clang__
#pragma clang attribute push(__attribute__((no_sanitize("pointer-overflow"))), apply_to = function)
#endif
#include <rapidjson/error/en.h>
#include <rapidjson/memorystream.h>
#include <rapidjson/reader.h>
#include <rapidjson/writer.h>
#ifdef __clang__
#pragma clang attribute pop
#endif

namespace cairn {

/// The library's own allocator would have it write through a null pointer.
struct JsonAllocator : rapidjson::CrtAllocator {
    void* Realloc(void* old, std::size_t old_size, std::size_t size) {  // NOLINT(readability-identifier-naming)
        void* const memory = CrtAllocator::Realloc(old, old_size, size);
        if (memory == nullptr && size > 0) throw std::bad_alloc();
        return memory;
    }
};

using JsonReader = rapidjson::GenericReader<rapidjson::UTF8<>, rapidjson::UTF8<>, JsonAllocator>;
using JsonText = rapidjson::GenericStringBuffer<rapidjson::UTF8<>, JsonAllocator>;

/// Reads ahead in large pieces, skips a byte order mark, and knows its line. RapidJSON names the capitalised calls.
class JsonStream : public rapidjson::MemoryStream {
public:
    explicit JsonStream(std::istream& text) : MemoryStream(nullptr, 0), text_(*text.rdbuf()) {
        refill();
        const std::string_view start(begin_, end_);
        is_utf16_ = cairn::is_utf16(start);
        src_ += start.size() - without_byte_order_mark(start).size();
    }

    [[nodiscard]] char Peek() const { return *src_; }  // NOLINT(readability-identifier-naming)

    char Take() {  // NOLINT(readability-identifier-naming)
        const char taken = *src_;
        if (++src_ >= end_) refill();
        return taken;
    }

    [[nodiscard]] std::size_t line() const { return 1 + lines_before_ + std::count(begin_, src_, '\n'); }
    [[nodiscard]] bool is_utf16() const { return is_utf16_; }

private:
    static constexpr std::streamsize kPiece = 1 << 14;

    /// At the end of the text, the piece is empty, and its first character is the 0 that tells RapidJSON so.
    void refill() {
        lines_before_ += std::count(begin_, end_, '\n');
        piece_.resize(kPiece);
        piece_.resize(text_.sgetn(piece_.data(), kPiece));
        src_ = begin_ = piece_.c_str();
        end_ = begin_ + piece_.size();
    }

    std::streambuf& text_;
    std::string piece_;
    std::size_t lines_before_ = 0;
    bool is_utf16_ = false;
};

}  // namespace cairn
