#include "io/gltf/gltf_extensions.hpp"

#include <cairn/messages.hpp>
#include <set>

namespace cairn {
namespace {

bool has_any_of(std::string_view name, std::initializer_list<std::string_view> parts) {
    return std::ranges::any_of(parts, [&](std::string_view part) { return name.find(part) != std::string_view::npos; });
}

/// Whether an extension that is not read looks as if it affects physics: a draft, an alternative or a misspelling of
/// the two that are read, or one that places or moves objects. Some patterns lack a first letter to match either case.
bool is_unread_physics(std::string_view name) {
    return name != kRigidBodies && name != kImplicitShapes &&
           has_any_of(name,
                      {"hysics", "igid", "olli", "mplicit", "shapes", "KHR_geometry", "instancing", "interactivity"});
}

/// Whether a required extension needs no warning: it is read, or it only affects drawing, or it is a mesh encoding. An
/// encoding that is not read is refused later, if a collider uses it.
bool is_harmless(std::string_view name) {
    return name == kRigidBodies || name == kImplicitShapes ||
           has_any_of(name, {"_materials_", "_texture_", "_lights_", "_mesh_quantization", "_compression"});
}

}  // namespace

void check_extensions(const GltfFile& file, Warnings& warnings) {
    const JsonValue root = file.root();
    std::set<std::string_view> unread;
    for (const JsonValue required : root.elements_of("extensionsRequired")) {
        const std::string_view name = required.string();
        if (is_unread_physics(name))
            required.fail("the file needs " + in_quotes(name) + ", which is not read; export it without that");
        if (!is_harmless(name)) unread.insert(name);
    }
    const auto note = [&](std::string_view name) {
        if (is_unread_physics(name)) unread.insert(name);
    };
    const auto note_all_in = [&](JsonValue owner) {
        if (const auto extensions = owner.find("extensions"))
            for (const JsonValue extension : extensions->members()) note(extension.key());
    };
    for (const JsonValue used : root.elements_of("extensionsUsed")) note(used.string());
    note_all_in(root);
    for (const GltfNode& node : file.nodes()) note_all_in(node.json);
    for (const std::string_view name : unread) warnings.add("extension " + in_quotes(name), "it is not read");

    if (const auto top = extension_in(root, kRigidBodies))
        expect_only(*top, {"physicsMaterials", "collisionFilters", "physicsJoints"}, warnings);
    if (const auto top = extension_in(root, kImplicitShapes)) expect_only(*top, {"shapes"}, warnings);
}

}  // namespace cairn
