#include "errors.hpp"

#include <array>
#include <cairn/error.hpp>
#include <cstdio>
#include <new>

namespace cairn::c {
namespace {

// A fixed array, so that keeping a message takes no memory, and a thread's end runs none of the library's code.
thread_local std::array<char, 2048> last_error{};

cairn_result note(cairn_result code, const char* lead, const char* rest = "") {
    std::snprintf(last_error.data(), last_error.size(), "%s%s%s", lead, *rest != 0 ? ": " : "", rest);
    return code;
}

cairn_result code_of(Error::Kind kind) {
    switch (kind) {
        case Error::Kind::BadInput: return CAIRN_ERROR_BAD_INPUT;
        case Error::Kind::Device: return CAIRN_ERROR_DEVICE;
        case Error::Kind::OutOfMemory: return CAIRN_ERROR_OUT_OF_MEMORY;
    }
    return CAIRN_ERROR_UNEXPECTED;
}

}  // namespace

void refuse(std::string_view place, std::string fault, cairn_result code) {
    throw Refusal{std::move(fault), std::string(place), code};
}

cairn_result note_exception() noexcept {
    try {
        throw;
    } catch (const Refusal& refusal) {
        return note(refusal.code, refusal.place.c_str(), refusal.fault.c_str());
    } catch (const Error& error) {
        return note(code_of(error.kind()), error.what());
    } catch (const std::bad_alloc&) {
        return note(CAIRN_ERROR_OUT_OF_MEMORY, "out of host memory");
    } catch (const std::length_error&) {
        return note(CAIRN_ERROR_OUT_OF_MEMORY, "out of host memory", "an array is too long; check its count");
    } catch (const std::exception& error) {
        return note(CAIRN_ERROR_UNEXPECTED, "an unexpected exception", error.what());
    } catch (...) {
        return note(CAIRN_ERROR_UNEXPECTED, "an unexpected exception");
    }
}

}  // namespace cairn::c

const char* cairn_last_error() {
    return cairn::c::last_error.data();
}
