// Builds the message of an out-of-memory error, which may itself run out of memory.
#include "checks/memory.hpp"

#include <cairn/error.hpp>

namespace cairn::check {
namespace {

// Made in advance, since copying an exception allocates nothing.
const Error kExhausted(Error::Kind::OutOfMemory, "out of host memory, with none left even for a message");

}  // namespace

void out_of(std::string_view memory, std::initializer_list<Size> sizes) {
    try {
        std::string message = "out of " + std::string(memory) + " memory";
        for (const Size& size : sizes)
            message.append(size.lead).append(size.count ? std::to_string(*size.count) : "").append(size.unit);
        throw Error(Error::Kind::OutOfMemory, message);
    } catch (const std::bad_alloc&) {
        throw Error(kExhausted);
    }
}

}  // namespace cairn::check
