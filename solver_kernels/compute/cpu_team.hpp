// Team on the CPU; team.hpp says what each call does. The calling thread runs the program, and splits each step into
// chunks for the device's scheduler. A step ends when all its chunks have, so there is a barrier after every one.
#pragma once

#include <algorithm>
#include <array>
#include <numeric>
#include <span>
#include <utility>

#include "compute/counters.hpp"
#include "compute/device.hpp"
#include "compute/intrinsics.hpp"
#include "compute/range.hpp"
#include "compute/relay.hpp"
#include "compute/squad.hpp"

namespace cairn {

class Team {
public:
    /// `threads` is the device's thread count, or 1 for a team of only the calling thread.
    Team(Device& device, int threads) : device_(&device), threads_(threads) {}
    explicit Team(Device& device) : Team(device, device.thread_count()) {}

    template <class Kernel>
    void for_each(int begin, int end, const Kernel& kernel) {
        if (device_->shuffles()) {
            for (const int i : device_->shuffled(begin, end)) run(i, i + 1, kernel);
            return DeferredWork::finish_all();
        }
        split({begin, end}, chunks(end - begin), [&](int, Range range) { run(range.begin, range.end, kernel); });
    }

    template <class Kernel>
    void for_each(int count, const Kernel& kernel) {
        for_each(0, count, kernel);
    }

    template <class Kernel>
    void start(int begin, int end, const Kernel& kernel) {
        for_each(begin, end, kernel);
    }

    template <class Program>
    void start_squads(Range items, const Program& program) {
        const auto one = [&](int i) { program(i, Squad()); };
        if (device_->shuffles()) return for_each(items.begin, items.end, one);
        const int parts = std::clamp(chunks(items.size() * kSquadCost), 1, std::max(items.size(), 1));
        split(items, parts, [&](int, Range range) { run(range.begin, range.end, one); });
    }

    template <class Program>
    void alone(const Program& program) {
        program(*this);
    }

    static void spread(int /*items*/) {}
    static void wait() {}
    [[nodiscard]] static Relay relay() { return {}; }

    template <class Work>
    void once(const Work& work) {
        work();
        DeferredWork::finish_all();
    }

    template <class Value, class Store>
    int scan(int count, const Value& value, const Store& store) {
        const int parts = std::min(chunks(count), kDigits);
        const std::span<int> sums(device_->bins()[0].data(), parts);
        sums[0] = 0;
        if (parts > 1) {
            split({0, count}, parts, [&](int part, Range range) {
                int sum = 0;
                for (int i = range.begin; i < range.end; ++i) sum += value(i);
                sums[part] = sum;
            });
            std::exclusive_scan(sums.begin(), sums.end(), sums.begin(), 0);
        }
        split({0, count}, parts, [&](int part, Range range) {
            int sum = sums[part];
            for (int i = range.begin; i < range.end; ++i) store(i, std::exchange(sum, sum + value(i)));
            sums[part] = sum;
        });
        return sums.back();
    }

    template <class Digit, class Place>
    int partition(int count, const Digit& digit, const Place& place, int* starts = nullptr) {
        const int parts = std::min(chunks(count / 8), int(device_->bins().size()));
        const auto cursors = device_->bins().first(parts);
        split({0, count}, parts, [&](int part, Range range) {
            cursors[part] = {};
            for (int i = range.begin; i < range.end; ++i) {
                if (const int d = digit(i); d >= 0) ++cursors[part][d];
            }
        });
        int total = 0;
        for (int d = 0; d < kDigits; ++d) {
            if (starts != nullptr) starts[d] = total;
            for (auto& cursor : cursors) total += std::exchange(cursor[d], total);
        }
        if (starts != nullptr) starts[kDigits] = total;
        split({0, count}, parts, [&](int part, Range range) {
            for (int i = range.begin; i < range.end; ++i) {
                if (const int d = digit(i); d >= 0) place(i, cursors[part][d]++);
            }
        });
        return total;
    }

    template <class Kernel>
    void start_waves(Bits64 mask, const Wave* waves, const Kernel& kernel) {
        for (; mask != 0; mask &= mask - 1) {
            const Range range = waves[lowest_bit(mask)].all();
            for_each(range.begin, range.end, kernel);
        }
    }

private:
    static constexpr int kLeastChunk = 128;  // fewer items cost less to run than to pass to another thread
    static constexpr int kMostChunk = 1024;  // so that a stretch of costly items does not leave the other threads idle
    static constexpr int kChunksPerThread = 4;
    static constexpr int kSquadCost = 32;  // of a squad's item, in ordinary ones

    template <class Kernel>
    CAIRN_NOT_INLINED static void run(int begin, int end, const Kernel& kernel) {
        if constexpr (requires { kernel.in_lanes(Range{}); }) {
            kernel.in_lanes({begin, end});
        } else {
            for (int i = begin; i < end; ++i) kernel(i);
        }
    }

    [[nodiscard]] int chunks(int count) const {
        if (threads_ == 1) return 1;
        return std::max(std::clamp(count / kLeastChunk, 1, threads_ * kChunksPerThread), count / kMostChunk);
    }

    // Calls work(part, range) in parallel, for `parts` nearly equal parts of a range.
    template <class Work>
    void split(Range all, int parts, const Work& work) {
        const auto edge = [&](long long part) { return all.begin + int((all.end - all.begin) * part / parts); };
        const auto task = [&](int part) {
            work(part, Range{edge(part), edge(part + 1)});
            DeferredWork::finish_all();
        };
        if (parts == 1) return task(0);
        device_->run_tasks(parts, std::cref(task));
    }

    Device* device_;
    int threads_;
};

}  // namespace cairn
