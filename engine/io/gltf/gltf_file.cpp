#include "io/gltf/gltf_file.hpp"

#include <cairn/messages.hpp>
#include <sstream>

#include "io/file_reading.hpp"
#include "io/little_endian.hpp"

namespace cairn {
namespace {

std::string from_base64(JsonValue uri, std::string_view text) {
    constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::string bytes;
    std::uint32_t bits = 0;
    int count = 0;
    for (const char letter : text.substr(0, text.find('='))) {
        const std::size_t digit = kDigits.find(letter);
        if (digit == std::string_view::npos) uri.fail("its data are not in base64");
        bits = (bits & 0xFF) << 6 | static_cast<std::uint32_t>(digit);
        count += 6;
        if (count >= 8) bytes += static_cast<char>(bits >> (count -= 8) & 0xFF);
    }
    return bytes;
}

Affine local_transform(JsonValue node) {
    if (const auto matrix = node.find("matrix")) {
        const std::vector<JsonValue> cells = matrix->elements(16, "a matrix of 16 numbers");
        const auto column = [&](int k) {
            return Vec3{cells[4 * k].number(), cells[4 * k + 1].number(), cells[4 * k + 2].number()};
        };
        return {column(0), column(1), column(2), column(3)};
    }
    Pose pose;
    if (const auto value = node.find("translation")) pose.position = value->vector();
    if (const auto value = node.find("rotation")) pose.rotation = rotation_in(*value);
    const std::optional<JsonValue> scale = node.find("scale");
    return affine_of(pose, scale ? scale->vector() : Vec3{1, 1, 1});
}

}  // namespace

GltfList::GltfList(const std::optional<JsonValue>& owner, std::string_view key) : key_(key) {
    if (owner) entries_ = owner->elements_of(key);
}

std::size_t GltfList::index(JsonValue reference) const {
    const auto place = static_cast<std::size_t>(reference.count());
    if (place < size()) return place;
    reference.fail("no " + std::string(key_) + '[' + std::to_string(place) + "]; the file has " +
                   std::to_string(size()) + ", numbered from 0");
}

std::optional<JsonValue> extension_in(JsonValue object, std::string_view name) {
    const std::optional<JsonValue> extensions = object.find("extensions");
    return extensions ? extensions->find(name) : std::nullopt;
}

Quat rotation_in(JsonValue quaternion) {
    const Quat q = normalised(quaternion.quaternion());
    if (!(std::abs(q.x) + std::abs(q.y) + std::abs(q.z) + std::abs(q.w) < 3) || q == Quat{0, 0, 0, 0}) {
        quaternion.fail("this is no rotation; the identity is [0, 0, 0, 1]");
    }
    return q;
}

std::string subject_of(const GltfFile& file, std::size_t node) {
    const std::optional<JsonValue> name = file.nodes()[node].json.find("name");
    return "node " + std::to_string(node) + (name ? " (" + in_quotes(name->string()) + ')' : "");
}

void expect_only(JsonValue object, std::initializer_list<std::string_view> keys, Warnings& warnings) {
    for (const JsonValue member : object.members()) {
        const std::string& key = member.key();
        if (key == "name" || key == "extras" || std::ranges::find(keys, key) != keys.end()) continue;
        if (key == "extensions" && member.members().empty()) continue;
        const std::string hint = suggestion(key, keys);
        const std::string cause = "the key " + in_quotes(key) + " is not read" + (hint.ends_with('?') ? hint : "");
        warnings.add(warnings.would_name(cause) ? object.location() : std::to_string(object.identity()), cause);
    }
}

GltfFile::GltfFile(std::string_view bytes, const std::filesystem::path& file)
    : file_(file),
      document_(parse(bytes)),
      node_list_(root(), "nodes"),
      buffer_list_(root(), "buffers"),
      buffers_(buffer_list_.size()) {
    read_nodes();
}

JsonDocument GltfFile::parse(std::string_view bytes) {
    constexpr std::size_t kHeader = 12, kChunkHeader = 8;
    const auto take_chunk = [&](std::string_view& rest) {
        if (rest.size() < kChunkHeader || unsigned_at(rest, 0) > rest.size() - kChunkHeader) {
            refuse_file(file_.string(), "a chunk runs past the end of the file; it may have been cut short");
        }
        const std::string_view chunk = rest.substr(kChunkHeader, unsigned_at(rest, 0));
        rest.remove_prefix(kChunkHeader + chunk.size());
        return chunk;
    };
    if (bytes.starts_with("glTF") && bytes.size() >= kHeader) {
        if (unsigned_at(bytes, 4) != 2) refuse_file(file_.string(), "only version 2 of binary glTF is read");
        std::string_view rest = bytes.substr(kHeader);
        bytes = take_chunk(rest);
        if (rest.size() >= kChunkHeader && rest.substr(4).starts_with("BIN")) binary_chunk_ = take_chunk(rest);
    }
    std::istringstream text{std::string(bytes)};
    JsonDocument document = parse_json(text, file_.string());
    const JsonValue version = JsonValue(document).at("asset").at("version");
    if (!version.string().starts_with("2."))
        version.fail("only glTF 2 is read, and this is " + in_quotes(version.string()));
    return document;
}

void GltfFile::read_nodes() {
    for (std::size_t index = 0; index < node_list_.size(); ++index)
        nodes_.push_back({node_list_[index], local_transform(node_list_[index])});
    for (std::size_t index = 0; index < nodes_.size(); ++index) {
        for (const JsonValue reference : nodes_[index].json.elements_of("children")) {
            const std::size_t child = node_index(reference);
            if (nodes_[child].parent) reference.fail("node " + std::to_string(child) + " already has a parent");
            nodes_[child].parent = index;
            nodes_[index].children.push_back(child);
        }
    }
    const std::vector<std::size_t> reached = with_descendants(roots());
    if (reached.size() < nodes_.size()) root().at("nodes").fail("some node is its own ancestor");
    for (const std::size_t index : reached) {
        GltfNode& node = nodes_[index];
        node.world = node.parent ? nodes_[*node.parent].world * node.local : node.local;
    }
}

std::vector<std::size_t> GltfFile::roots() const {
    std::vector<std::size_t> found;
    for (std::size_t index = 0; index < nodes_.size(); ++index) {
        if (!nodes_[index].parent) found.push_back(index);
    }
    return found;
}

std::vector<std::size_t> GltfFile::with_descendants(std::vector<std::size_t> found) const {
    for (std::size_t next = 0; next < found.size(); ++next) {
        const std::vector<std::size_t>& children = nodes_[found[next]].children;
        found.insert(found.end(), children.begin(), children.end());
    }
    return found;
}

std::vector<std::size_t> GltfFile::scene_nodes() const {
    const GltfList scenes(root(), "scenes");
    if (scenes.size() == 0) return with_descendants(roots());
    const std::optional<JsonValue> chosen = root().find("scene");
    std::vector<std::size_t> found;
    std::vector<bool> is_listed(nodes_.size());
    for (const JsonValue reference : (chosen ? scenes.at(*chosen) : scenes[0]).elements_of("nodes")) {
        const std::size_t index = node_index(reference);
        if (nodes_[index].parent)
            reference.fail("a scene lists only roots, and node " + std::to_string(index) + " has a parent");
        if (!is_listed[index]) found.push_back(index);
        is_listed[index] = true;
    }
    return with_descendants(found);
}

std::string GltfFile::load(JsonValue uri) const {
    const std::string_view text = uri.string();
    if (text.starts_with("data:")) return from_base64(uri, text.substr(text.find(',') + 1));
    if (text.find("://") != std::string_view::npos)
        uri.fail("only a path or a data URI is read; save the buffer beside the file");
    const std::string_view path = uri.path();
    return uri.with_location([&] { return file_contents(path_beside(file_, percent_decoded(path))); });
}

std::string_view GltfFile::buffer(JsonValue reference) {
    const std::size_t index = buffer_list_.index(reference);
    if (buffers_[index]) return *buffers_[index];
    const JsonValue entry = buffer_list_[index];
    if (index == 0 && binary_chunk_ && !entry.find("uri")) return *binary_chunk_;
    const JsonValue uri = entry.at("uri");
    if (!loaded_.contains(uri.string())) loaded_.emplace(uri.string(), load(uri));
    return buffers_[index].emplace(loaded_.at(uri.string()));
}

}  // namespace cairn
