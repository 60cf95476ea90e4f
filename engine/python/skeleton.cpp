// cairn.Skeleton.
#include "shared_world.hpp"

namespace cairn::python {
namespace {

using namespace nb::literals;
using Poses = const std::vector<Pose>&;

void make(Skeleton* self, const SharedWorld& world, const std::vector<Bone>& bones) {
    new (self) Skeleton(SharedWorld::Lock(world, Use::Read).get<const World>(), bones);
}

void drive(Skeleton& self, const SharedWorld& world, Poses pose, const Effort& effort, double time_step) {
    self.drive(SharedWorld::Lock(world, Use::Edit).get<World>(), pose, effort, time_step);
}

void teleport(Skeleton& self, const SharedWorld& world, Poses pose) {
    self.teleport(SharedWorld::Lock(world, Use::Edit).get<World>(), pose);
}

std::vector<Pose> pose_of(const Skeleton& self, const SharedWorld& world) {
    return self.pose(SharedWorld::Lock(world, Use::Read).get<const World>());
}

}  // namespace

void bind_skeleton(nb::module_& module) {
    nb::class_<Skeleton>(module, "Skeleton",
                         "Drives a ragdoll to the poses of an animation. A pose has an entry for each bone: the root's "
                         "frame in the world's, and each other bone's in its parent's.\n\n"
                         "For rollback, keep a copy.copy() of it when the world is saved.")
        .def("__init__", &make, "world"_a, "bones"_a)
        .def("drive", &drive, "world"_a, "pose"_a, "effort"_a, "time_step"_a,
             "Call it before each step, with the pose for the end of that step.")
        .def("teleport", &teleport, "world"_a, "pose"_a, "Puts the bodies in a pose, at rest.")
        .def("pose", &pose_of, "world"_a)
        .def("bones", [](const Skeleton& self) { return std::vector(self.bones().begin(), self.bones().end()); })
        .def("__copy__", [](const Skeleton& self) { return self; })
        .def(
            "__deepcopy__", [](const Skeleton& self, nb::handle /*memo*/) { return self; }, "memo"_a);
}

}  // namespace cairn::python
