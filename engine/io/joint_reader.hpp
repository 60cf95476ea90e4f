#pragma once

#include <cairn/scene.hpp>

#include "io/name_index.hpp"

namespace cairn {

/// Reads the joints of a scene file, in their order.
class JointReader {
public:
    /// `bodies` are the entries of the file's "bodies", which must already have been read without an error.
    JointReader(std::span<const JsonValue> bodies, const NameIndex& body_names)
        : bodies_(bodies), body_names_(body_names) {}

    SceneJoint read(JsonValue entry);

private:
    template <class Joint>
    void read(JsonValue entry, SceneJoint& joint, Joint& typed) const;
    void read_bodies(JsonValue list, SceneJoint& joint) const;
    void read_gear_ends(JsonValue list, SceneJoint& joint) const;
    [[nodiscard]] Vec3 anchor(JsonValue entry, std::string_view key, const SceneJoint& joint, bool on_b) const;

    std::span<const JsonValue> bodies_;
    const NameIndex& body_names_;
    NameIndex joint_names_{"earlier joint", "joints", "this gear comes after"};
};

}  // namespace cairn
