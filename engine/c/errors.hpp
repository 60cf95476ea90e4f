// Turns exceptions into the codes and messages that C gets.
#pragma once

#include <cairn/cairn.h>

#include <string>
#include <string_view>

namespace cairn::c {

/// A fault in an argument. On its way out, each struct and array that holds it adds to the front of `place`.
struct Refusal {
    std::string fault;
    std::string place{};
    cairn_result code = CAIRN_ERROR_BAD_INPUT;
};

[[noreturn]] void refuse(std::string_view place, std::string fault, cairn_result code = CAIRN_ERROR_BAD_INPUT);

/// Within a catch block: keeps the message for cairn_last_error, and returns the code.
cairn_result note_exception() noexcept;

/// Every call that can fail runs through this, so no exception gets out.
template <class Work>
cairn_result guarded(const Work& work) noexcept {
    try {
        work();
        return CAIRN_OK;
    } catch (...) {
        return note_exception();
    }
}

/// Calls work(), and puts a name in front of the place of any Refusal.
template <class Work>
decltype(auto) within(const char* name, const Work& work) {
    try {
        return work();
    } catch (Refusal& refusal) {
        refusal.place.insert(0, name);
        throw;
    }
}

/// The same for an item of an array.
template <class Work>
void within_item(std::size_t index, const Work& work) {
    try {
        work();
    } catch (Refusal& refusal) {
        refusal.place.insert(0, '[' + std::to_string(index) + ']');
        throw;
    }
}

template <class T>
T& required(const char* name, T* pointer) {
    if (pointer == nullptr) refuse(name, "is null");
    return *pointer;
}

/// An array of no items may be null.
template <class T>
T* required(const char* name, T* items, std::size_t count) {
    if (items == nullptr && count > 0) refuse(name, "is null, but is to have " + std::to_string(count) + " items");
    return items;
}

}  // namespace cairn::c
