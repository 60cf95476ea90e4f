#pragma once

#include <filesystem>
#include <map>

#include "io/affine.hpp"
#include "io/json_value.hpp"
#include "io/warnings.hpp"

namespace cairn {

/// One of a glTF file's arrays, which other values refer to by index.
class GltfList {
public:
    /// The array `key` of the object `owner`. The list is empty if there is no owner, or it lacks the key.
    GltfList(const std::optional<JsonValue>& owner, std::string_view key);

    [[nodiscard]] std::size_t size() const { return entries_.size(); }
    [[nodiscard]] JsonValue operator[](std::size_t index) const { return entries_[index]; }
    /// The index that `reference` holds. Refuses one past the end.
    [[nodiscard]] std::size_t index(JsonValue reference) const;
    [[nodiscard]] JsonValue at(JsonValue reference) const { return entries_[index(reference)]; }

private:
    std::string_view key_;
    std::vector<JsonValue> entries_;
};

/// An object's extension of that name.
std::optional<JsonValue> extension_in(JsonValue object, std::string_view name);
/// Reads a quaternion and normalises it. Refuses one that can't be normalised, such as all zeros.
Quat rotation_in(JsonValue quaternion);

struct GltfNode {
    JsonValue json;
    Affine local{}, world{};
    std::optional<std::size_t> parent{};
    std::vector<std::size_t> children{};
};

/// A .gltf or .glb file: its JSON, its tree of nodes and its buffers.
class GltfFile {
public:
    /// `bytes` are the file's contents, and must outlive this object.
    GltfFile(std::string_view bytes, const std::filesystem::path& file);
    GltfFile(const GltfFile&) = delete;
    GltfFile& operator=(const GltfFile&) = delete;

    [[nodiscard]] JsonValue root() const { return JsonValue(document_); }
    [[nodiscard]] const std::vector<GltfNode>& nodes() const { return nodes_; }
    [[nodiscard]] std::size_t node_index(JsonValue reference) const { return node_list_.index(reference); }
    /// The indices of the nodes in the file's default scene, each after its parent.
    [[nodiscard]] std::vector<std::size_t> scene_nodes() const;
    /// The bytes of the buffer whose index `reference` holds. It is loaded on first use, so a buffer that only drawing
    /// needs may be missing.
    std::string_view buffer(JsonValue reference);

private:
    JsonDocument parse(std::string_view bytes);
    void read_nodes();
    [[nodiscard]] std::vector<std::size_t> roots() const;
    [[nodiscard]] std::vector<std::size_t> with_descendants(std::vector<std::size_t> found) const;
    [[nodiscard]] std::string load(JsonValue uri) const;

    std::filesystem::path file_;
    std::optional<std::string_view> binary_chunk_;
    JsonDocument document_;
    GltfList node_list_, buffer_list_;
    std::vector<GltfNode> nodes_;
    std::map<std::string_view, std::string> loaded_;
    std::vector<std::optional<std::string_view>> buffers_;
};

/// How a warning names a node, such as `node 4 ("Cube")`.
std::string subject_of(const GltfFile& file, std::size_t node);
/// Warns of each key of the object that is not among `keys`, apart from "name", "extras" and empty "extensions".
void expect_only(JsonValue object, std::initializer_list<std::string_view> keys, Warnings& warnings);

}  // namespace cairn
