#pragma once

#include <cairn/scene.hpp>

#include "io/finder.hpp"

namespace cairn {

/// Reads the joints of a scene file, in their order.
class JointReader {
public:
    /// `bodies` are the file's, and have been read without fault.
    JointReader(std::span<const JsonValue> bodies, const Finder& body_finder)
        : bodies_(bodies), body_finder_(body_finder) {}

    SceneJoint read(JsonValue entry);

private:
    template <class Joint>
    void read(JsonValue entry, SceneJoint& joint, Joint& typed) const;
    void read_bodies(JsonValue list, SceneJoint& joint) const;
    void read_gear_ends(JsonValue list, SceneJoint& joint) const;
    [[nodiscard]] Vec3 anchor(JsonValue entry, std::string_view key, const SceneJoint& joint, bool on_b) const;

    std::span<const JsonValue> bodies_;
    const Finder& body_finder_;
    Finder joint_finder_{"earlier joint", "joints", "this gear comes after"};
};

}  // namespace cairn
