#pragma once

#include <cairn/scene.hpp>
#include <map>
#include <string_view>
#include <unordered_map>

#include "io/json_value.hpp"

namespace cairn {

/// Reads the shapes of a scene file, named or written in place, into a scene's list.
class ShapeReader {
public:
    explicit ShapeReader(std::vector<SceneShape>& shapes) : shapes_(shapes) {}

    /// Reads the `shapes` object.
    void read_named(JsonValue shapes);

    /// The index of a body's `shape`. Equal shapes that are written in place share one.
    std::size_t index_of(JsonValue shape);

private:
    std::vector<SceneShape>& shapes_;
    std::map<std::string_view, std::size_t> by_name_;
    std::unordered_map<std::string, std::size_t> by_contents_;
};

}  // namespace cairn
