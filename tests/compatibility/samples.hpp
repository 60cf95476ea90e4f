// The worlds that a release saves as fixtures.
#pragma once

#include <cairn/world.hpp>
#include <cstdint>
#include <span>

namespace cairn::test {

inline constexpr double kSampleStep = 1.0 / 60;

inline void take_steps(World& world, int steps) {
    for (int i = 0; i < steps; ++i) world.step(kSampleStep);
}

struct Sample {
    const char* name;
    /// Takes a world on the CPU to the moment of the save.
    void (*build)(World& world);
};

std::span<const Sample> samples();

/// Uses every feature, and has more in it than any sample, in other slots. The world must be on the CPU.
void build_busy(World& world);

/// The user data by which tests find things in the sample "rich". Fixtures hold these numbers.
enum Label : std::uint64_t {
    kSleeper = 101,  // the top of a stack of three boxes of 2 kg
    kPushed = 102,   // weightless, at rest and of 2 kg, with 120 N along x to come
    kLift = 103,     // kinematic, with a target to come
    kVisitor = 104,  // inside a sensor
    kCrank = 105,    // a hinge that has turned at 12 rad/s for 2 s
    kFuse = 106,     // a fixed joint that carries 1 kg and breaks at 50 N
};

}  // namespace cairn::test
