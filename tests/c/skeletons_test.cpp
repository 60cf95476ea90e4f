// Orientation drives, and the skeletons that set them.
#include "support.hpp"

using namespace c_test;

namespace {

cairn_quat about(cairn_vec3 axis, double angle) {
    return get<cairn_quat>(cairn_rotation_about, axis, angle);
}

}  // namespace

TEST_CASE("C: a drive turns a ball joint as far as its elliptical cone allows") {
    const Fixture f;
    const bool towards_side = GENERATE(false, true);
    auto drive = made_by(cairn_orientation_drive_init);
    drive.target = about(towards_side ? cairn_vec3{0, 0, 1} : cairn_vec3{0, 1, 0}, 0.6);
    drive.max_torque = 2000;
    auto def = made_by(cairn_ball_joint_init);
    def.body_b = f.add(f.cube_at({}));
    def.has_cone = def.has_side_cone = true;
    def.cone = 1;
    def.side_cone = 0.3;
    def.side = {0, 1, 0};
    def.drive = &drive;
    const auto joint = get<cairn_joint_id>(cairn_world_add_ball_joint, f.world, &def, nullptr);
    f.step(120);
    CHECK_THAT(2 * std::acos(f.state(def.body_b).rotation.w), near(towards_side ? 0.3 : 0.6, 0.01));

    auto kept = blank<cairn_orientation_drive>();
    REQUIRE(get<bool>(cairn_world_drive, f.world, joint, &kept));
    CHECK(kept.max_torque == 2000);
    OK(cairn_world_set_drive(f.world, joint, nullptr));
    CHECK_FALSE(get<bool>(cairn_world_drive, f.world, joint, &kept));
}

TEST_CASE("C: a skeleton takes a pose, and a clone of it replays with the same bits") {
    const Fixture f;
    std::vector bones(2, made_by(cairn_bone_init));
    auto shoulder = made_by(cairn_ball_joint_init);
    shoulder.body_a = bones[0].body = f.add(f.cube_at({}));
    shoulder.body_b = bones[1].body = f.add(f.cube_at({2, 0, 0}));
    shoulder.anchor = {2, 0, 0};
    bones[1].parent = 0;
    bones[1].joint = get<cairn_joint_id>(cairn_world_add_ball_joint, f.world, &shoulder, nullptr);
    bones[1].max_torque = 5000;
    auto* skeleton = get<cairn_skeleton*>(cairn_skeleton_create, f.world, bones.data(), bones.size());
    CHECK(list<cairn_bone>(cairn_skeleton_bones, skeleton).at(1).max_torque == 5000);

    cairn_pose pose[]{{{0, 3, 0}, kUpright}, {{2, 0, 0}, kUpright}};
    OK(cairn_skeleton_teleport(skeleton, f.world, pose, 2));
    CHECK_THAT(f.state(bones[1].body).position.y, near(3, 1e-6));
    REFUSED(cairn_skeleton_drive(skeleton, f.world, pose, 1, nullptr, kStep), "has 2 bones");

    auto* clone = get<cairn_skeleton*>(cairn_skeleton_clone, skeleton);
    const uint8_t* bytes = nullptr;
    const auto size = get<size_t>(cairn_world_save_bytes, f.world, &bytes);
    auto effort = made_by(cairn_effort_init);
    effort.root = 3;
    pose[1].rotation = about({0, 0, 1}, 0.5);
    const auto play = [&] {
        for (int i = 0; i < 90; ++i) {
            OK(cairn_skeleton_drive(skeleton, f.world, pose, 2, &effort, kStep));
            f.step();
        }
        return f.hash();
    };
    const uint64_t first = play();
    const std::vector<cairn_pose> reached = list<cairn_pose>(cairn_skeleton_pose, skeleton, f.world);
    CHECK_THAT(reached.at(0).position.y, near(3, 0.01));
    CHECK_THAT(reached.at(1).rotation.z, near(std::sin(0.25), 0.01));

    OK(cairn_world_restore_bytes(f.world, bytes, size));
    OK(cairn_skeleton_assign(skeleton, clone));
    CHECK(play() == first);
    cairn_free(bytes);
    cairn_skeleton_destroy(clone);
    cairn_skeleton_destroy(skeleton);
}
