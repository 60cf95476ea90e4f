// Joints that are built at known offsets and angles, so that their coordinates need no measuring.
#pragma once

#include "stages/dense_problem.hpp"

namespace cairn::test {

/// Where b's joint frame is in a's.
struct JointPosition {
    Vec3 offset;
    double heading, elevation;  ///< Its x axis is a's, turned about z by the elevation and then about y by the heading.
    double twist;               ///< About x, before the shortest swing that takes x there.
};

/// Far from 0 in each coordinate that is free, and within `error` of it in each that is locked. It keeps clear of the
/// poles, where the angles have no meaning.
JointPosition random_position(TestRandom& random, const JointHeader& header, double error);

struct PosedJoint {
    RigJoint joint;
    /// For each Coordinate, from the equations in joint_frames.hpp. C comes from the position that was given.
    std::array<Equation, kCoordinates> equations;

    /// Joins the header's bodies as they stand, with a's frame in a random pose between them.
    PosedJoint(TestRandom& random, const std::vector<RigBody>& bodies, const JointHeader& header,
               const JointPosition& position);
};

inline constexpr JointHeader kBallForm{0, 1, JointKind::Point, kTranslations, 0, 0, 0, 0};
inline constexpr JointHeader kConeForm{0, 1, JointKind::Cone, kTranslations, 0, 0, 0, 0};
inline constexpr JointHeader kRodForm{0, 1, JointKind::Distance, 1, 0, 0, 0, 0};
inline constexpr JointHeader kRopeForm{0, 1, JointKind::Distance, 0, 0, 0, 0, 0};

/// A joint of the kind Frames, with these coordinates free.
constexpr JointHeader form_with_free(unsigned free) {
    return {0, 1, JointKind::Frames, std::uint8_t(kEveryCoordinate & ~free), 0, 0, 0, 0};
}

inline constexpr JointHeader kWeldForm = form_with_free(0);
inline constexpr JointHeader kHingeForm = form_with_free(1U << kTwist);
inline constexpr JointHeader kSliderForm = form_with_free(1U << kAlongX);
inline constexpr JointHeader kWheelForm = form_with_free(1U << kAlongY | 1U << kHeading | 1U << kTwist);

constexpr JointHeader joining(JointHeader form, int a, int b) {
    form.a = a;
    form.b = b;
    return form;
}

}  // namespace cairn::test
