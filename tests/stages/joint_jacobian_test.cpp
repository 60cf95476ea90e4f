// A joint's coordinates against the position that it was built at, and its Jacobians against central differences.
#include "stages/joints/joint_frames.hpp"
#include "stages/joints/wide_rows.hpp"
#include "stages/posed_joint.hpp"
#include "stages/stage_rig.hpp"
#include "support/catch.hpp"

namespace cairn::test {
namespace {

// Frames has every pattern of locks.
std::vector<JointHeader> every_joint_form() {
    std::vector<JointHeader> forms;
    for (unsigned free = 0; free <= kEveryCoordinate; ++free) forms.push_back(form_with_free(free));
    for (int repeat = 0; repeat < 4; ++repeat) forms.insert(forms.end(), {kBallForm, kConeForm, kRodForm, kRopeForm});
    return forms;
}

bool has_coordinate(JointKind kind, int coordinate) {
    if (kind == JointKind::Distance) return coordinate == kAlongX;
    if (kind == JointKind::Point) return coordinate < kHeading;
    return kind == JointKind::Frames || coordinate != kElevation;
}

std::vector<RigBody> random_jointed_bodies(TestRandom& random, int count) {
    std::vector<RigBody> bodies(count);
    for (RigBody& body : bodies) body = random_body(random, Motion::Dynamic, random.vector());
    return bodies;
}

template <class Real>
Velocity widened(const Spatial<Real>& s) {
    return {{s.linear.x, s.linear.y, s.linear.z}, {s.angular.x, s.angular.y, s.angular.z}};
}

/// The engine's rows for a joint between two bodies, once they have moved for this long.
template <class Real>
std::array<Equation, kCoordinates> measured(const RigJoint& joint, const std::vector<RigBody>& bodies, double time) {
    const Pose a = bodies[0].pose_after(time);
    const Pose b = bodies[1].pose_after(time);
    const JointAnchors<Real> anchors{vector_cast<Real>(joint.frame_a.position), 1,
                                     vector_cast<Real>(joint.frame_b.position), Real(joint.rod_length)};
    const JointFrames<Real> frames(joint.header, anchors, quaternion_cast<Real>(a.rotation),
                                   quaternion_cast<Real>(b.rotation), vector_cast<Real>(b.position - a.position));
    const JointMeasure<Real> measure =
        frames.measure({quaternion_cast<Real>(joint.frame_a.rotation), quaternion_cast<Real>(joint.frame_b.rotation)});

    std::array<Equation, kCoordinates> equations;
    for (int k = 0; k < kCoordinates; ++k)
        equations[k] = {0, 1, widened(measure.row(k)[0]), widened(measure.row(k)[1]), measure.position[k]};
    return equations;
}

// Locked swings, and a twist that is locked with them, are taken to first order. Their rows are exact only at 0.
JointPosition where_rows_are_exact(const JointHeader& header, JointPosition position) {
    if ((header.locked & kSwings) != kSwings) return position;
    return {position.offset, 0, 0, header.locks(kTwist) ? 0 : position.twist};
}

/// Moves a gear on to the poses that its four bodies have at this time, and returns its C and J·v.
template <class Real>
std::pair<double, double> gear_at(const StageRig<Real>& rig, Gearing& gearing, const std::vector<RigBody>& bodies,
                                  double time) {
    const JointHeader header{kFixed, kFixed, JointKind::Gear, 1 << kAlongX, 1, 0, 0, 0};
    const WideRow<Real> row = gear_row(rig.views().solve(), header, gearing, [&](int body) {
        return BodyPose<Real>{quaternion_cast<Real>(bodies[body].pose_after(time).rotation),
                              vector_cast<Real>(time * bodies[body].velocity.linear)};
    });
    double rate = 0;
    for (int side = 0; side < kMaxSides; ++side) {
        const Velocity jacobian = widened(row.jacobian[side]);
        rate +=
            dot(jacobian.linear, bodies[side].velocity.linear) + dot(jacobian.angular, bodies[side].velocity.angular);
    }
    return {row.position, rate};
}

}  // namespace

TEMPLATE_TEST_CASE("A joint's coordinates are the offsets and angles that it was built at", "", float, double) {
    const double tolerance = sizeof(TestType) == 4 ? 5e-6 : 1e-13;
    TestRandom random(1);
    for (const JointHeader& header : every_joint_form()) {
        for (int trial = 0; trial < 20; ++trial) {
            const std::vector<RigBody> bodies = random_jointed_bodies(random, 2);
            const PosedJoint posed(random, bodies, header, random_position(random, header, 0.5));
            const auto rows = measured<TestType>(posed.joint, bodies, 0);
            for (int k = 0; k < kCoordinates; ++k) {
                CAPTURE(int(header.kind), int(header.locked), trial, k);
                if (has_coordinate(header.kind, k)) REQUIRE_THAT(rows[k].gap, near(posed.equations[k].gap, tolerance));
            }
        }
    }
}

// The differences are taken in double for both, since float has too few digits for them.
TEMPLATE_TEST_CASE("Each row of a joint gives the rate at which its coordinate changes", "", float, double) {
    constexpr double kStep = 1e-6;
    const double tolerance = sizeof(TestType) == 4 ? 5e-5 : 1e-8;
    TestRandom random(2);
    for (const JointHeader& header : every_joint_form()) {
        for (int trial = 0; trial < 20; ++trial) {
            const std::vector<RigBody> bodies = random_jointed_bodies(random, 2);
            const JointPosition position = where_rows_are_exact(header, random_position(random, header, 0.5));
            const RigJoint joint = PosedJoint(random, bodies, header, position).joint;
            const auto rows = measured<TestType>(joint, bodies, 0);
            const auto before = measured<double>(joint, bodies, -kStep);
            const auto after = measured<double>(joint, bodies, kStep);
            for (int k = 0; k < kCoordinates; ++k) {
                if (!has_coordinate(header.kind, k)) continue;
                CAPTURE(int(header.kind), int(header.locked), trial, k);
                REQUIRE_THAT(rows[k].rate({bodies[0].velocity, bodies[1].velocity}),
                             near((after[k].gap - before[k].gap) / (2 * kStep), tolerance));
            }
        }
    }
}

// Bodies 0 and 2 are the housings, which move too.
TEMPLATE_TEST_CASE("A gear's row gives the rate at which its error changes, which its ratio sets", "", float, double) {
    const double step = sizeof(TestType) == 4 ? 3e-3 : 1e-6;
    const double tolerance = sizeof(TestType) == 4 ? 2e-3 : 1e-8;
    TestRandom random(3);
    for (int trial = 0; trial < 40; ++trial) {
        std::vector<RigBody> bodies = random_jointed_bodies(random, 4);
        if (trial % 2 == 0) bodies[0].motion = Motion::Kinematic;
        StageRig<TestType> rig;
        std::vector<Velocity> velocities;
        for (const RigBody& body : bodies) {
            rig.set_body(rig.settings.bodies, body);
            velocities.push_back(body.velocity);
        }
        std::array<double, 2> rates{};
        for (int side = 0; side < 2; ++side) {
            const JointHeader form = std::array{kHingeForm, kSliderForm, kWheelForm}[random.below(3)];
            const JointHeader header = joining(form, 2 * side, 2 * side + 1);
            const PosedJoint posed(random, bodies, header, random_position(random, header, 0));
            rig.set_joint(side, posed.joint);
            rates[side] = posed.equations[header.locks(kTwist) ? kAlongX : kTwist].rate(velocities);
        }
        const double ratio = random.between(-3, 3);
        Gearing gearing{{0, 1}, ratio, 0, {kNotYetSeen, kNotYetSeen}};
        rig.send_edits();

        const double before = gear_at(rig, gearing, bodies, -step).first;
        const double rate = gear_at(rig, gearing, bodies, 0).second;
        const double after = gear_at(rig, gearing, bodies, step).first;
        CAPTURE(trial);
        CHECK_THAT(rate, near((after - before) / (2 * step), tolerance));
        CHECK_THAT(rate, near(rates[1] - ratio * rates[0], tolerance));
    }
}

}  // namespace cairn::test
