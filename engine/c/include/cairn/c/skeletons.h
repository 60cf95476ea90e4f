// Drives a ragdoll to the poses of an animation, and reads it back in the same terms. A pose has an entry for each
// bone: the root's frame in the world's, and each other bone's in its parent's.
#ifndef CAIRN_C_SKELETONS_H
#define CAIRN_C_SKELETONS_H

#include <cairn/c/basics.h>

typedef struct cairn_bone {
    size_t struct_size;
    cairn_body_id body;
    int32_t parent;        ///< An earlier bone, or -1 for the first, which is the root.
    cairn_joint_id joint;  ///< A ball joint or a hinge to its parent's body. With zeros, it is not driven.
    cairn_pose frame;      ///< The animation's frame of the bone, in the frame of the body's shape.
    double max_torque;
} cairn_bone;
CAIRN_API cairn_result cairn_bone_init(cairn_bone* bone, size_t size);

/// How hard a skeleton follows its animation. At 0 it is limp.
typedef struct cairn_effort {
    size_t struct_size;
    double joints;  ///< A share of each bone's max_torque.
    double root;    ///< How hard the world holds the root to its pose, in weights of the whole figure.
} cairn_effort;
CAIRN_API cairn_result cairn_effort_init(cairn_effort* effort, size_t size);

typedef struct cairn_skeleton cairn_skeleton;

CAIRN_API cairn_result cairn_skeleton_create(const cairn_world* world, const cairn_bone* bones, size_t count,
                                             cairn_skeleton** skeleton);
/// Leaves the world alone. To let the ragdoll go, first drive it with an effort of 0.
CAIRN_API void cairn_skeleton_destroy(cairn_skeleton* skeleton);
/// For rollback: keep a clone, assign to it when the world is saved, and assign it back on a restore.
CAIRN_API cairn_result cairn_skeleton_clone(const cairn_skeleton* skeleton, cairn_skeleton** clone);
CAIRN_API cairn_result cairn_skeleton_assign(cairn_skeleton* to, const cairn_skeleton* from);

/// Call it before each step, with the pose for the end of that step. `effort` may be null.
CAIRN_API cairn_result cairn_skeleton_drive(cairn_skeleton* skeleton, cairn_world* world, const cairn_pose* pose,
                                            size_t count, const cairn_effort* effort, double time_step);
/// Puts the bodies in a pose, at rest.
CAIRN_API cairn_result cairn_skeleton_teleport(cairn_skeleton* skeleton, cairn_world* world, const cairn_pose* pose,
                                               size_t count);
CAIRN_API cairn_result cairn_skeleton_pose(const cairn_skeleton* skeleton, const cairn_world* world, cairn_pose* pose,
                                           size_t capacity, size_t* count);
CAIRN_API cairn_result cairn_skeleton_bones(const cairn_skeleton* skeleton, cairn_bone* bones, size_t capacity,
                                            size_t* count);

#endif
