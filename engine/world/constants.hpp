// The numbers that set the engine's behaviour, each with its reason. A change to any but the last group changes
// results.
#pragma once

#include "math/scalar.hpp"

namespace cairn {

// Contact generation.

/// Metres. Parts this close get a contact before they touch, so that a body at rest never loses one.
inline constexpr double kContactMargin = 0.02;
/// The margin of a small body is this share of its radius.
inline constexpr double kMarginPerRadius = 0.25;
/// Parts count as touching within this share of the margin.
inline constexpr double kSlopPerMargin = 0.125;
/// A pair that can move less than this many margins in a step needs no sweep: it can't stray from its contact planes.
inline constexpr double kSlowMargins = 2;
/// A sweep that has not settled after this many advances takes the contact that it has reached, which is safe.
inline constexpr int kMaxAdvances = 16;
/// A body's box in the broad phase is padded by this share of its radius, and by this many steps of travel.
inline constexpr double kPaddingPerRadius = 0.08;
inline constexpr double kPaddingSteps = 2;

// The solver. Frequencies are in radians a substep, so that stiffness rises with the count of substeps.

/// Impulses lag behind their need in a deep stack, and a lagging spring rings unless this is under 1. It settles sooner
/// with less damping, since that widens the margin.
inline constexpr double kContactFrequency = 0.88;
inline constexpr double kContactDamping = 4;
/// The ground and joints are stiffer: a body pushed through a floor, or a joint that opens, is easier to see.
inline constexpr double kFirmFrequency = 1.8;
inline constexpr double kGroundDamping = 5;
inline constexpr double kJointDamping = 2;
/// Metres a second. Bodies that overlap part no faster than this.
inline constexpr double kMaxPushSpeed = 3;
/// A few millimetres of overlap can't be seen. So a small body may give as much as one of this many metres, or of this
/// many times its own size if that is less.
inline constexpr double kLeastStrainSize = 0.4;
inline constexpr double kMostStrainSizes = 4;
/// A hit bounces if it is faster than this many steps of gravity, plus the speed of sleep. Slower ones would never
/// come to rest.
inline constexpr double kLeastBounceSteps = 2;
/// The sweeps that pass a bounce on through an island.
inline constexpr int kBounceSweeps = 8;

// Sleep.

/// An island sleeps once no point of it has been faster than this many metres a second, for this many seconds.
inline constexpr double kSleepSpeed = 0.05;
inline constexpr double kSleepTime = 0.5;
/// A small body must also move less than this many radii a second.
inline constexpr double kSleepRadiiPerSecond = 0.5;

// Limits.

/// Metres, and metres or radians a second. A body that goes past either is frozen.
inline constexpr double kWorldRange = 1e9;
inline constexpr double kMaxSpeed = 1e9;

/// A tree has eight levels of eight branches.
inline constexpr int kMaxBodies = 1 << 24;
inline constexpr int kMaxJoints = 1 << 26;
inline constexpr int kMaxSubsteps = 1024;

}  // namespace cairn
