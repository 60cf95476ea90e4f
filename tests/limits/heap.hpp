// Watches the program's heap through operator new, and makes it fail on demand.
#pragma once

#include <cstddef>

namespace cairn::test::heap {

/// Only a device's buffers are asked for with an alignment and no exception.
enum class Use { Buffer, Other };

/// While it lives, the allocation for that use with that number, counted from 0, fails.
class Failure {
public:
    Failure(Use use, long number);
    Failure(const Failure&) = delete;
    Failure& operator=(const Failure&) = delete;
    ~Failure();

    [[nodiscard]] bool happened() const;

private:
    Use use_;
};

[[nodiscard]] std::size_t bytes_in_use();

/// The most that was in use since the last call.
std::size_t take_peak();

}  // namespace cairn::test::heap
