#include "calls.hpp"

using namespace cairn;
using namespace cairn::c;

struct cairn_skeleton : Skeleton {
    using Skeleton::Skeleton;
};

cairn_result cairn_bone_init(cairn_bone* bone, size_t size) {
    return init<Bone>(bone, size);
}

cairn_result cairn_effort_init(cairn_effort* effort, size_t size) {
    return init<Effort>(effort, size);
}

cairn_result cairn_skeleton_create(const cairn_world* world, const cairn_bone* bones, size_t count,
                                   cairn_skeleton** skeleton) {
    return give_owned("skeleton", skeleton,
                      [&] { return new cairn_skeleton(of(world), read_list<Bone>("bones", bones, count)); });
}

void cairn_skeleton_destroy(cairn_skeleton* skeleton) {
    delete skeleton;
}

cairn_result cairn_skeleton_clone(const cairn_skeleton* skeleton, cairn_skeleton** clone) {
    return give_owned("clone", clone, [&] { return new cairn_skeleton(required("skeleton", skeleton)); });
}

// It copies first, so that a lack of memory changes nothing.
cairn_result cairn_skeleton_assign(cairn_skeleton* to, const cairn_skeleton* from) {
    return guarded([&] { required("to", to) = cairn_skeleton(required("from", from)); });
}

cairn_result cairn_skeleton_drive(cairn_skeleton* skeleton, cairn_world* world, const cairn_pose* pose, size_t count,
                                  const cairn_effort* effort, double time_step) {
    return guarded([&] {
        required("skeleton", skeleton)
            .drive(of(world), read_list<Pose>("pose", pose, count), read_or_default<Effort>("effort", effort),
                   time_step);
    });
}

cairn_result cairn_skeleton_teleport(cairn_skeleton* skeleton, cairn_world* world, const cairn_pose* pose,
                                     size_t count) {
    return guarded([&] { required("skeleton", skeleton).teleport(of(world), read_list<Pose>("pose", pose, count)); });
}

cairn_result cairn_skeleton_pose(const cairn_skeleton* skeleton, const cairn_world* world, cairn_pose* pose,
                                 size_t capacity, size_t* count) {
    return give_list("pose", pose, capacity, count, [&] { return required("skeleton", skeleton).pose(of(world)); });
}

cairn_result cairn_skeleton_bones(const cairn_skeleton* skeleton, cairn_bone* bones, size_t capacity, size_t* count) {
    return give_list("bones", bones, capacity, count, [&] { return required("skeleton", skeleton).bones(); });
}
