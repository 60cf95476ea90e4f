#include "io/gltf/gltf_meshes.hpp"

#include <numeric>

#include "io/little_endian.hpp"
#include "io/meshes/mesh_formats.hpp"

namespace cairn {
namespace {

// glTF's codes for component types and primitive modes, which are OpenGL's.
enum Component { kByte = 5120, kUnsignedByte, kShort, kUnsignedShort, kUnsignedInt = 5125, kFloat };
enum Mode { kTriangles = 4, kStrip, kFan };

/// A component's size in bytes, or 0 for an unknown type.
std::size_t size_of(int component) {
    if (component == kByte || component == kUnsignedByte) return 1;
    if (component == kShort || component == kUnsignedShort) return 2;
    return component == kUnsignedInt || component == kFloat ? 4 : 0;
}

double component_at(std::string_view bytes, std::size_t at, int component, bool is_normalised) {
    if (component == kFloat) return float_at(bytes, at);
    const std::size_t size = size_of(component);
    const auto range = static_cast<double>(std::uint64_t{1} << 8 * size);
    const bool is_signed = component == kByte || component == kShort;
    double value = unsigned_at(bytes, at, size);
    if (is_signed && value >= range / 2) value -= range;
    return is_normalised ? std::max(value / ((is_signed ? range / 2 : range) - 1), -1.0) : value;
}

std::size_t offset_in(JsonValue object) {
    const std::optional<JsonValue> offset = object.find("byteOffset");
    return offset ? offset->count() : 0;
}

std::vector<std::array<std::uint32_t, 3>> triangles_of(const std::vector<std::uint32_t>& corners, int mode) {
    std::vector<std::array<std::uint32_t, 3>> triangles;
    for (std::size_t k = 0; k + 2 < corners.size(); k += mode == kTriangles ? 3 : 1) {
        const std::size_t flip = mode == kStrip ? k % 2 : 0;
        triangles.push_back({corners[mode == kFan ? 0 : k], corners[k + 1 + flip], corners[k + 2 - flip]});
    }
    return triangles;
}

}  // namespace

GltfMeshes::GltfMeshes(GltfFile& file)
    : file_(file),
      meshes_(file.root(), "meshes"),
      accessors_(file.root(), "accessors"),
      views_(file.root(), "bufferViews") {}

void GltfMeshes::spend(JsonValue cause, std::size_t bytes) {
    if (!budget_.spend(bytes + sizeof(Mesh))) cause.fail(CopyBudget::kFault);
}

GltfMeshes::AccessorBytes GltfMeshes::locate(JsonValue source, JsonValue component_type, std::size_t count,
                                             std::size_t width) {
    const int component = component_type.count();
    const std::size_t element = width * size_of(component);
    if (element == 0) component_type.fail_as_not("one of glTF's component types");
    const JsonValue view = views_.at(source.at("bufferView"));
    if (extension_in(view, "EXT_meshopt_compression") || extension_in(view, "KHR_meshopt_compression")) {
        view.fail("meshopt compression is not read; export the file without it");
    }
    const std::string_view buffer = file_.buffer(view.at("buffer"));
    const std::size_t size = view.at("byteLength").count();
    if (offset_in(view) + size > buffer.size())
        view.fail("it runs past the end of its buffer, which has " + std::to_string(buffer.size()) + " bytes");
    const std::optional<JsonValue> given = view.find("byteStride");
    const std::size_t stride = std::max<std::size_t>(given ? given->whole(252) : 0, element);
    if (offset_in(source) + (count == 0 ? 0 : (count - 1) * stride + element) > size) {
        source.fail("its " + std::to_string(count) + " elements run past the end of its view, which has " +
                    std::to_string(size) + " bytes");
    }
    return {buffer.substr(offset_in(view) + offset_in(source)), stride, component};
}

std::vector<double> GltfMeshes::read_accessor(JsonValue accessor, std::size_t width) {
    const std::string type = width == 1 ? "SCALAR" : "VEC3";
    if (accessor.at("type").string() != type) accessor.at("type").fail_as_not('"' + type + '"');
    const std::size_t count = accessor.at("count").whole(std::size_t{3} << 24);
    const JsonValue component = accessor.at("componentType");
    const bool is_dense = accessor.find("bufferView").has_value();
    const AccessorBytes dense = is_dense ? locate(accessor, component, count, width) : AccessorBytes{};
    spend(accessor, count * width * sizeof(double));

    std::vector<double> values(count * width);
    const bool is_normalised = accessor.is_true("normalized");
    const auto copy = [&](const AccessorBytes& source, std::size_t from, std::size_t to) {
        for (std::size_t k = 0; k < width; ++k) {
            const double value = component_at(source.bytes, from * source.stride + k * size_of(source.component),
                                              source.component, is_normalised);
            if (!std::isfinite(value)) accessor.fail("element " + std::to_string(to) + " is not finite");
            values[to * width + k] = value;
        }
    };
    for (std::size_t index = 0; is_dense && index < count; ++index) copy(dense, index, index);
    if (const auto sparse = accessor.find("sparse")) {
        const std::size_t changes = sparse->at("count").whole(count);
        const JsonValue indices = sparse->at("indices");
        const AccessorBytes places = locate(indices, indices.at("componentType"), changes, 1);
        const AccessorBytes changed = locate(sparse->at("values"), component, changes, width);
        for (std::size_t index = 0; index < changes; ++index) {
            const std::size_t place = unsigned_at(places.bytes, index * places.stride, size_of(places.component));
            if (place >= count)
                indices.fail("no element " + std::to_string(place) + "; the accessor has " + std::to_string(count));
            copy(changed, index, place);
        }
    }
    return values;
}

std::vector<Vec3> GltfMeshes::read_points(JsonValue reference) {
    const std::vector<double> values = read_accessor(accessors_.at(reference), 3);
    std::vector<Vec3> points;
    for (std::size_t k = 0; k < values.size(); k += 3) points.push_back({values[k], values[k + 1], values[k + 2]});
    return points;
}

Mesh GltfMeshes::read_primitive(JsonValue primitive, const std::vector<JsonValue>& weights) {
    spend(primitive, 0);
    const std::optional<JsonValue> positions = primitive.at("attributes").find("POSITION");
    if (!positions) return {};
    if (extension_in(primitive, "KHR_draco_mesh_compression") && !accessors_.at(*positions).find("bufferView")) {
        primitive.fail("Draco compression is not read; export the file without it");
    }
    Mesh mesh{.vertices = read_points(*positions)};
    const std::vector<JsonValue> targets = primitive.elements_of("targets");
    for (std::size_t k = 0; k < std::min(targets.size(), weights.size()); ++k) {
        const std::optional<JsonValue> target = targets[k].find("POSITION");
        if (!target || weights[k].number() == 0) continue;
        const std::vector<Vec3> moves = read_points(*target);
        if (moves.size() != mesh.vertices.size()) target->fail("a morph target needs a position for each vertex");
        for (std::size_t i = 0; i < moves.size(); ++i)
            mesh.vertices[i] = mesh.vertices[i] + weights[k].number() * moves[i];
    }

    const std::optional<JsonValue> given_mode = primitive.find("mode");
    const int mode = given_mode ? static_cast<int>(given_mode->whole(kFan)) : kTriangles;
    if (mode < kTriangles) return mesh;  // Points and lines can still make a hull.
    std::vector<std::uint32_t> corners;
    if (const auto indices = primitive.find("indices")) {
        for (const double index : read_accessor(accessors_.at(*indices), 1)) {
            if (index < 0 || index >= static_cast<double>(mesh.vertices.size())) {
                indices->fail("an index is past the last of the " + std::to_string(mesh.vertices.size()) + " vertices");
            }
            corners.push_back(static_cast<std::uint32_t>(index));
        }
    } else {
        corners.resize(mesh.vertices.size());
        std::iota(corners.begin(), corners.end(), 0);
    }
    mesh.triangles = triangles_of(corners, mode);
    return mesh;
}

Mesh GltfMeshes::mesh(JsonValue reference, const std::optional<JsonValue>& user) {
    const JsonValue entry = meshes_.at(reference);
    const std::vector<JsonValue> weights = (user && user->find("weights") ? *user : entry).elements_of("weights");
    Mesh whole;
    for (const JsonValue primitive : entry.at("primitives").elements())
        append(whole, read_primitive(primitive, weights));
    return whole;
}

Mesh GltfMeshes::subtree(std::size_t node) {
    Mesh whole;
    for (std::vector<std::pair<std::size_t, Affine>> left{{node, {}}}; !left.empty();) {
        const auto [index, transform] = left.back();
        left.pop_back();
        const GltfNode& next = file_.nodes()[index];
        spend(next.json, 0);
        if (const auto reference = next.json.find("mesh"))
            append(whole, transformed(mesh(*reference, next.json), transform));
        for (const std::size_t child : next.children) left.emplace_back(child, transform * file_.nodes()[child].local);
    }
    return whole;
}

Mesh GltfMeshes::whole_scene() {
    Mesh whole;
    for (const std::size_t index : file_.scene_nodes()) {
        const GltfNode& node = file_.nodes()[index];
        if (!node.parent) append(whole, transformed(subtree(index), node.local));
    }
    return whole;
}

Mesh read_gltf_mesh(std::string_view bytes, const std::filesystem::path& file) {
    GltfFile gltf(bytes, file);
    return GltfMeshes(gltf).whole_scene();
}

}  // namespace cairn
