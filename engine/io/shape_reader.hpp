#pragma once

#include <cairn/scene.hpp>
#include <filesystem>
#include <map>
#include <string_view>
#include <unordered_map>

#include "io/copy_budget.hpp"
#include "io/json_value.hpp"

namespace cairn {

/// Reads the shapes of a scene file, named or written in place, into a scene's list.
class ShapeReader {
public:
    ShapeReader(std::vector<SceneShape>& shapes, std::filesystem::path file)
        : shapes_(shapes), file_(std::move(file)) {}

    /// Reads the `shapes` object.
    void read_named(JsonValue shapes);

    /// The index of a body's `shape`. Equal shapes that are written in place share one.
    std::size_t index_of(JsonValue shape);

private:
    /// Hashes and compares JSON values by their contents. The fingerprints are made anew each time, since storing them
    /// would take more memory than the shapes do.
    struct Contents {
        std::size_t operator()(JsonValue shape) const { return std::hash<std::string>()(shape.fingerprint()); }
        bool operator()(JsonValue a, JsonValue b) const { return a.fingerprint() == b.fingerprint(); }
    };

    Geometry read_geometry(JsonValue shape, int depth);
    Compound read_compound(JsonValue shape, int depth);
    Geometry read_mesh_file(JsonValue shape, bool as_hull);
    const Geometry& named_geometry(std::size_t index, int depth);
    [[nodiscard]] std::size_t index_of_name(JsonValue name) const;

    std::vector<SceneShape>& shapes_;
    std::filesystem::path file_;
    std::map<std::string_view, std::size_t> by_name_;
    std::vector<std::optional<JsonValue>> unread_;
    std::unordered_map<JsonValue, std::size_t, Contents, Contents> by_contents_;
    std::map<std::filesystem::path, Mesh> mesh_files_;
    CopyBudget budget_;
};

}  // namespace cairn
