#include "shared_world.hpp"

#include <chrono>

namespace cairn::python {

SharedWorld::SharedWorld(const WorldDef& def) : shared_(new Shared{World(def)}) {}
SharedWorld::SharedWorld(Batch batch) : shared_(new Shared{std::move(batch)}) {}

SharedWorld::Lock::Lock(const SharedWorld& world, Use use)
    : shared_(*world.shared_), lock_(shared_.mutex, std::try_to_lock), counts_(use == Use::Build ? 0 : 1) {
    if (!lock_) {
        const nb::gil_scoped_release release;
        lock_.lock();
    }
    if (use != Use::Read && shared_.calls_under_way > 0) {
        throw Error(Error::Kind::BadInput,
                    "world: can't be changed or stepped from its own filter or log; do that after the call returns");
    }
    shared_.calls_under_way += counts_;
}

void repeat_without_gil(int count, const std::function<void()>& work) {
    constexpr std::chrono::milliseconds kBetweenChecks(100);
    for (int done = 0; done < count;) {
        if (done > 0 && PyErr_CheckSignals() != 0) throw nb::python_error();
        const nb::gil_scoped_release release;
        const auto next_check = std::chrono::steady_clock::now() + kBetweenChecks;
        do {
            work();
        } while (++done < count && std::chrono::steady_clock::now() < next_check);
    }
}

}  // namespace cairn::python
