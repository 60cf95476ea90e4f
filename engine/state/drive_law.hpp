// What a drive does in one substep: its impulse τ along its coordinate, as a function of the coordinate's mean speed v.
//
//     τ(v) = constant − armature·v                            an applied force, and a rotor's change of momentum
//          − viscosity·v
//          + clamp(spring − spring_slope·v, ±spring_most)
//          + (motor_most below motor_speed, and motor_least above it)
//          + (friction below 0, and −friction above it)
//          + (whatever it takes to keep v between least_speed and most_speed)
//
// The graph never rises, and is made of straight pieces. On a vertical one the coordinate is held at a speed, and on
// any other it is free. A solver guesses the piece, solves a linear problem, and moves to the next piece if it was
// wrong.
#pragma once

#include "math/scalar.hpp"

namespace cairn {

template <class Real>
struct DrivePiece {
    Real speed;
    Real side;  // 0 for the vertical piece at that speed; otherwise −1 or 1, for the piece just below or above it

    [[nodiscard]] CAIRN_KERNEL bool is_held() const { return side == 0; }
    [[nodiscard]] CAIRN_KERNEL bool is_below(Real other) const { return speed < other || (speed == other && side < 0); }

    CAIRN_KERNEL bool operator==(const DrivePiece& other) const { return speed == other.speed && side == other.side; }
};

/// A piece as an equation: v = speed if it is held, and otherwise τ = impulse − slope·(v − speed).
template <class Real>
struct DriveLine {
    bool is_held;
    Real speed, impulse, slope;

    [[nodiscard]] CAIRN_KERNEL Real at(Real v) const { return fma(-slope, v - speed, impulse); }
};

template <class Real>
struct DriveResult {
    Real speed, impulse;
};

template <class Real>
struct alignas(16) DriveLaw {
    Real least_speed = -kHuge<Real>, most_speed = kHuge<Real>;
    Real constant = 0, armature = 0;
    Real motor_speed = 0, motor_least = 0, motor_most = 0;
    Real friction = 0, viscosity = 0;
    Real spring = 0, spring_slope = 0, spring_most = 0;

    [[nodiscard]] CAIRN_KERNEL Real spring_at(Real v) const {
        return clamp(fma(-spring_slope, v, spring), -spring_most, spring_most);
    }

    [[nodiscard]] CAIRN_KERNEL DriveLine<Real> line_of(const DrivePiece<Real>& piece) const {
        if (piece.is_held()) return {true, piece.speed, 0, 0};
        const Interval elastic = elastic_speeds();
        const bool is_elastic = !piece.is_below(elastic.low) && piece.is_below(elastic.high);
        return {false, piece.speed, impulse_on(piece), is_elastic ? base_slope() + spring_slope : base_slope()};
    }

    /// The same piece if the result lies on it, and otherwise its neighbour towards the result.
    [[nodiscard]] CAIRN_KERNEL DrivePiece<Real> towards(const DrivePiece<Real>& piece,
                                                        const DriveResult<Real>& result) const {
        if (piece.is_held()) {
            const DrivePiece<Real> below{piece.speed, -1};
            const DrivePiece<Real> above{piece.speed, 1};
            if (piece.speed > least_speed && result.impulse > impulse_on(below)) return below;
            return piece.speed < most_speed && result.impulse < impulse_on(above) ? above : piece;
        }
        const Interval speeds = speeds_of(piece);
        // Without this slack, rounding could pass a result to and fro between two pieces.
        const Real slack = sqrt(kEpsilon<Real>) / 4 * (1 + abs(result.speed));
        if (result.speed < speeds.low - slack) return {speeds.low, 0};
        return result.speed > speeds.high + slack ? DrivePiece<Real>{speeds.high, 0} : piece;
    }

    /// Where the graph meets the rising line τ = from.impulse + inertia·(v − from.speed), as it would for a lone body.
    [[nodiscard]] CAIRN_KERNEL DrivePiece<Real> meet(const DriveResult<Real>& from, Real inertia,
                                                     DriveResult<Real>& result) const {
        const Real start = clamp(from.speed, least_speed, most_speed);
        DrivePiece<Real> piece{start, Real(start == most_speed ? 0 : 1)};
        for (int moves = 0;; ++moves) {
            const DriveLine<Real> line = line_of(piece);
            const Real needed = fma(inertia, line.speed - from.speed, from.impulse);
            const Real more =
                line.is_held || line.impulse == needed ? 0 : (line.impulse - needed) / (inertia + line.slope);
            result = {line.speed + more,
                      line.is_held || line.slope > inertia ? fma(inertia, more, needed) : line.at(line.speed + more)};
            const DrivePiece<Real> next = towards(piece, result);
            if (next == piece || moves == kMostPieces) return piece;
            piece = next;
        }
    }

    /// The spring's part of a result. A stiff one's is found from the impulse, since the speed's rounding would swamp
    /// it.
    [[nodiscard]] CAIRN_KERNEL Real spring_part(const DrivePiece<Real>& piece, const DriveResult<Real>& result) const {
        if (piece.is_held() || spring_slope == 0) return spring_at(result.speed);
        return clamp(result.impulse - fma(-base_slope(), result.speed, constant) - steps_on(piece), -spring_most,
                     spring_most);
    }

    /// The motor's part of a result. Where it shares a vertical piece with friction or a limit, it takes all it can.
    [[nodiscard]] CAIRN_KERNEL Real motor_part(const DriveResult<Real>& result) const {
        const Real v = result.speed;
        const Real sliding = abs(v) < kLeastSliding ? 0 : v < 0 ? friction : -friction;
        const Real rest = result.impulse - fma(-base_slope(), v, constant) - spring_at(v) - sliding;
        const Real stalled = v < motor_speed ? motor_most : motor_least;
        return v == motor_speed || abs(stalled) >= kHuge<Real> ? clamp(rest, motor_least, motor_most) : stalled;
    }

private:
    static constexpr int kMostPieces = 11;
    // A servo that has arrived keeps chasing rounding, at less than this speed. It is not said to fight friction.
    static constexpr Real kLeastSliding = Real(1e-3);

    struct Interval {
        Real low, high;
    };

    // The slope that every free piece has.
    [[nodiscard]] CAIRN_KERNEL Real base_slope() const { return armature + viscosity; }

    // Those at which the spring is within its cap.
    [[nodiscard]] CAIRN_KERNEL Interval elastic_speeds() const {
        if (spring_slope == 0 || spring_most >= kHuge<Real>) return {-kHuge<Real>, kHuge<Real>};
        return {(spring - spring_most) / spring_slope, (spring + spring_most) / spring_slope};
    }

    // These three are for a free piece.
    [[nodiscard]] CAIRN_KERNEL Real steps_on(const DrivePiece<Real>& piece) const {
        return (piece.is_below(motor_speed) ? motor_most : motor_least) + (piece.is_below(0) ? friction : -friction);
    }

    [[nodiscard]] CAIRN_KERNEL Real impulse_on(const DrivePiece<Real>& piece) const {
        return fma(-base_slope(), piece.speed, constant) + spring_at(piece.speed) + steps_on(piece);
    }

    [[nodiscard]] CAIRN_KERNEL Interval speeds_of(const DrivePiece<Real>& piece) const {
        Interval speeds{least_speed, most_speed};
        const auto end_at = [&](Real speed) {
            if (piece.is_below(speed)) speeds.high = lesser(speeds.high, speed);
            if (!piece.is_below(speed)) speeds.low = greater(speeds.low, speed);
        };
        if (motor_least < motor_most) end_at(motor_speed);
        if (friction > 0) end_at(0);
        const Interval elastic = elastic_speeds();
        end_at(elastic.low);
        end_at(elastic.high);
        return speeds;
    }
};

}  // namespace cairn
