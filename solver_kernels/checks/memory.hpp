// Turns a failed allocation into the Error that public calls throw for it.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <new>
#include <optional>
#include <string_view>

namespace cairn::check {

/// A part of the message: a number, if there is one, and the words on each side of it.
struct Size {
    std::string_view lead;
    std::optional<std::size_t> count{};
    std::string_view unit{};
};

/// Throws Error::Kind::OutOfMemory, even if there is none left for a message. `memory` is "host" or "GPU".
[[noreturn]] void out_of(std::string_view memory, std::initializer_list<Size> sizes);

/// Calls work(), and turns std::bad_alloc into an Error. bad_alloc does not say how much was asked for, so the message
/// gives the size of the job.
template <class Work>
decltype(auto) memory(const Size& job, const Work& work) {
    try {
        return work();
    } catch (const std::bad_alloc&) {
        out_of("host", {job});
    }
}

}  // namespace cairn::check
