#pragma once

#include <cairn/scene.hpp>
#include <functional>

#include "io/name_index.hpp"
#include "io/shape_reader.hpp"

namespace cairn {

/// Reads a scene file, and hands over its bodies and joints one at a time, so that they need not all be kept.
class SceneReader {
public:
    /// Reads the settings and the named shapes into `scene`, which must outlive the reader.
    SceneReader(std::istream& text, const std::filesystem::path& file, Scene& scene);

    [[nodiscard]] std::size_t body_count() const { return bodies_.size(); }
    [[nodiscard]] std::size_t joint_count() const { return joints_.size(); }

    /// Passes each body and then each joint to the callbacks. It adds to the scene the shapes that are written inside
    /// bodies, and all that refers to bodies and joints: the expectations, actuators, sites, visuals and keyframes.
    void read(const std::function<void(SceneBody&&)>& take_body, const std::function<void(SceneJoint&&)>& take_joint);

private:
    SceneBody read_body(JsonValue entry);

    const JsonDocument document_;
    const JsonValue root_{document_};
    Scene& scene_;
    ShapeReader shapes_;
    std::vector<JsonValue> bodies_, joints_;
};

}  // namespace cairn
