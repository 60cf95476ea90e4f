// A lock along an axis counts as a large mass. If a link's joints hold it along that axis too, as the hinges of a flat
// chain do, rounding would set the two against each other with all that mass. So such a lock is left to the joints.
#pragma once

#include "stages/articulations/links.hpp"

namespace cairn {

template <class Real>
struct FindRepeatedLocks {
    const Links<Real>& links;

    /// As the step begins, once the joints have been measured.
    CAIRN_KERNEL void operator()() const {
        unsigned of_figure = 0;
        links.each([&](int i) { of_figure |= links.locked_along(i); });
        of_figure = links.squad.either(of_figure);
        links.from_roots([&](int i) {
            Link<Real>& link = links[i];
            const LinkPlace place = links.place(i);
            const unsigned own = links.locked_along(i);
            const unsigned kept = place.joint == kNone ? 0 : planes_kept_by_joint(link);
            const unsigned by_joints = kept & (place.parent == kNone ? kEveryAxis : links[place.parent].planes);
            link.planes = std::uint8_t(by_joints | (own & ~others_than(~links.locked_about(i) & kEveryAxis)));
            link.heavy_axes = std::uint8_t(own & ~by_joints);
            link.idle_axes = std::uint8_t(own | (of_figure & kept));
        });
    }

private:
    // The sine of the angle within which a joint's axis counts as the world's.
    static constexpr Real kAligned = Real(1e-4);

    // The world's axes along which a joint lets nothing move, wherever its link's centre is.
    [[nodiscard]] CAIRN_KERNEL static unsigned planes_kept_by_joint(const Link<Real>& link) {
        if (link.joint.header.breakable) return 0;
        unsigned planes = kEveryAxis;
        for_each_coordinate(~link.locked & kEveryCoordinate, [&](int k) {
            const Vector3<Real> axis = abs_each(k < 3 ? link.frame.along[k] : link.frame.about[k - 3]);
            const unsigned parts =
                unsigned(axis.x > kAligned) | unsigned(axis.y > kAligned) << 1 | unsigned(axis.z > kAligned) << 2;
            planes &= ~(k < 3 ? parts : others_than(parts));
        });
        return planes;
    }
};

}  // namespace cairn
