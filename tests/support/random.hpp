#pragma once

#include <cairn/vec3.hpp>
#include <random>

/// Seeded numbers that are the same with every standard library.
class TestRandom {
public:
    explicit TestRandom(unsigned seed) : engine_(seed) {}

    double between(double low, double high) { return low + (high - low) * static_cast<double>(engine_()) / 0x1p32; }
    int below(int count) { return static_cast<int>(engine_() % count); }
    cairn::Vec3 vector(double size = 1) { return {between(-size, size), between(-size, size), between(-size, size)}; }
    cairn::Quat rotation() { return {between(-1, 1), between(-1, 1), between(-1, 1), between(-1, 1)}; }

private:
    std::mt19937 engine_;
};
