// Watches the program's heap through operator new, and makes that and Qhull's allocator fail on demand.
#pragma once

#include <atomic>
#include <cstddef>

namespace cairn::test::heap {

/// Only a device's buffers are asked for with an alignment and no exception.
enum class Use { Buffer, Other };

/// Fails the allocation for a use that has a number, counted from 0 over the work that it watches.
class Failure {
public:
    /// If it `lasts`, every allocation after that one fails too, until it is ended.
    Failure(Use use, long number, bool lasts = false) : use_(use), left_(number), lasts_(lasts) {}

    template <class Work>
    auto watch(const Work& work) {
        const Watch watch(this);
        return work();
    }

    [[nodiscard]] bool happened() const { return left_ < 0; }
    void end() { lasts_ = false; }
    /// Counts an allocation.
    bool refuses(Use use);

private:
    struct Watch {
        explicit Watch(Failure* failure);
        Watch(const Watch&) = delete;
        Watch& operator=(const Watch&) = delete;
        ~Watch();
    };

    Use use_;
    std::atomic<long> left_;
    bool lasts_;
};

[[nodiscard]] std::size_t bytes_in_use();

/// The most that was in use since the last call.
std::size_t take_peak();

}  // namespace cairn::test::heap
