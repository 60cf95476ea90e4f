// A World as Python holds it. A step releases the GIL, so a lock keeps other threads out of the world meanwhile.
#pragma once

#include <mutex>

#include "conversion.hpp"

namespace cairn::python {

enum class Use {
    Read,   // callbacks that it makes may only read
    Edit,   // likewise
    Build,  // its callback may edit
};

/// A world, or a batch and its all(). Copies share it.
class SharedWorld {
public:
    explicit SharedWorld(const WorldDef& def);
    explicit SharedWorld(Batch batch);

    /// The right to use the world, for as long as this lives. Make it with the GIL held.
    class Lock;

    /// For calls that are safe while another thread steps.
    [[nodiscard]] const World& unlocked() const { return shared_->world(); }

private:
    struct Shared {
        std::variant<World, Batch> owned;
        std::recursive_mutex mutex{};
        int calls_under_way = 0;  // on the thread that has the mutex, apart from Use::Build

        [[nodiscard]] World& world() {
            return std::holds_alternative<World>(owned) ? std::get<World>(owned) : std::get<Batch>(owned).all();
        }
    };

    std::shared_ptr<Shared> shared_;
};

class SharedWorld::Lock {
public:
    Lock(const SharedWorld& world, Use use);
    Lock(const Lock&) = delete;
    Lock& operator=(const Lock&) = delete;
    ~Lock() { shared_.calls_under_way -= counts_; }

    /// The World or the Batch.
    template <class T>
    [[nodiscard]] T& get() const {
        if constexpr (std::is_same_v<std::remove_const_t<T>, Batch>) {
            return std::get<Batch>(shared_.owned);
        } else {
            return shared_.world();
        }
    }

private:
    Shared& shared_;
    std::unique_lock<std::recursive_mutex> lock_;
    int counts_;
};

/// Python's Batch, which is not its all().
struct SharedBatch {
    SharedWorld all;

    operator const SharedWorld&() const { return all; }
};

template <class Owner>
using SharedAs = std::conditional_t<std::is_same_v<std::remove_const_t<Owner>, Batch>, SharedBatch, SharedWorld>;

namespace detail {

template <class Owner, class Result, class... Arguments>
auto locked_call(auto function) {
    return
        [function](const SharedAs<Owner>& shared, const std::decay_t<Arguments>&... arguments) -> std::decay_t<Result> {
            const SharedWorld::Lock lock(shared, std::is_const_v<Owner> ? Use::Read : Use::Edit);
            return std::invoke(function, lock.get<Owner>(), arguments...);
        };
}

}  // namespace detail

// Each turns a member of World or Batch, or a function that takes one first, into a method that holds the lock.

template <class Result, class Owner, class... Arguments>
auto locked(Result (Owner::*method)(Arguments...)) {
    return detail::locked_call<Owner, Result, Arguments...>(method);
}

template <class Result, class Owner, class... Arguments>
auto locked(Result (Owner::*method)(Arguments...) const) {
    return detail::locked_call<const Owner, Result, Arguments...>(method);
}

template <class Result, class Owner, class... Arguments>
auto locked(Result (*function)(Owner&, Arguments...)) {
    return detail::locked_call<Owner, Result, Arguments...>(function);
}

/// Calls work() `count` times without the GIL. Ctrl-C stops it between two calls.
void repeat_without_gil(int count, const std::function<void()>& work);

inline std::span<const std::byte> span_of(const nb::bytes& bytes) {
    return {static_cast<const std::byte*>(bytes.data()), bytes.size()};
}

inline nb::bytes bytes_of(std::span<const std::byte> bytes) {
    return nb::bytes(bytes.data(), bytes.size());
}

// The parts of the module, each in the file of its name.
void bind_world(nb::module_& module);
void bind_batch(nb::module_& module);
void bind_arrays(nb::module_& module);
void bind_scenes(nb::module_& module);
void bind_skeleton(nb::module_& module);
void bind_solver(nb::module_& module);

}  // namespace cairn::python
