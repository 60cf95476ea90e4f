#include "api/snapshot_version_1.hpp"

namespace cairn::version_1 {
namespace {

constexpr auto kLayouts = std::to_array<Layout>({
    {"StateHeader", "time_step features wakes_all worlds bodies joints leaves listed_bodies pairs manifolds"},
    {"Settings", "gravity substeps sleep hit_speed"},
    {"Shape", "material users removed"},
    {"Material", "friction restitution rolling_resistance"},
    {"Box", "half_extents"},
    {"Sphere", "radius"},
    {"Capsule", "radius half_height"},
    {"Cylinder", "radius half_height"},
    {"Hull", "points"},
    {"Mesh", "vertices triangles"},
    {"HeightField", "columns heights spacing_x spacing_z"},
    {"Plane", ""},
    {"Compound", "children"},
    {"Child", "geometry position rotation material relative_density"},
    {"Inertia", "moments axes"},
    {"Reports", "contacts hits sleep moves"},
    {"Body",
     "shape motion density given_mass linear_damping angular_damping surface_velocity centre given_inertia "
     "gravity_scale locked_travel locked_turn can_sleep layers mask sensor reports user_data collider mass inertia "
     "world local joints"},
    {"Limits", "lower upper"},
    {"Motor", "speed target max_force"},
    {"Spring", "stiffness damping target speed max_force"},
    {"Freedom", "limits motor spring"},
    {"Joint",
     "a b kind locked bodies_collide breakable free frame_a frame_b length break_force break_torque user_data geared "
     "freedoms"},
});

// Each body had a record of four 32-bit values: its time at rest, its demand, its tier and its status of sleep.
void split_rest(std::span<const std::byte> rest, ReadSnapshot& snapshot) {
    constexpr std::size_t kValue = 4, kRecord = 4 * kValue;
    const auto add = [&](std::string_view name, std::array<std::size_t, 2> values) {
        std::vector<std::byte>& bytes = snapshot.migrated.emplace_back();
        for (std::size_t record = 0; record < rest.size(); record += kRecord) {
            for (const std::size_t k : values) {
                const std::span<const std::byte> value = rest.subspan(record + k * kValue, kValue);
                bytes.insert(bytes.end(), value.begin(), value.end());
            }
        }
        snapshot.state.columns.push_back({name, false, 2 * kValue, rest.size() / kRecord, bytes.data()});
    };
    add("body.sleep", {0, 3});
    add("body.substeps", {1, 2});
}

}  // namespace

void give_layouts(Archive& archive) {
    archive.assume(kLayouts);
}

void read_columns(std::span<const std::byte> bytes, ReadSnapshot& snapshot) {
    const StateHeader& header = snapshot.state.header;
    const std::size_t real = snapshot.precision == Precision::Float ? 4 : 8;
    Archive archive(bytes);
    std::size_t rows = 0;
    const auto next = [&](std::string_view name, bool is_cache, std::size_t item_bytes) {
        const std::byte* data = archive.take(rows * item_bytes).data();
        if (rows > 0) snapshot.state.columns.push_back({name, is_cache, item_bytes, rows, data});
    };
    const auto state = [&](std::string_view name, std::size_t item_bytes) { next(name, false, item_bytes); };
    const auto cache = [&](std::string_view name, std::size_t item_bytes) { next(name, true, item_bytes); };
    const auto joints_if_used = [&](Feature feature) { return (header.features & feature) != 0 ? header.joints : 0; };

    rows = 1;
    cache("pair.counts", 12);

    rows = header.bodies;
    state("body.placement", 32 + 4 * real);
    state("body.velocity", 8 * real);
    state("body.input", 8 * real);
    state("body.inverse_mass", 4 * real);
    state("body.surface_velocity", 4 * real);
    state("body.coefficients", 4 * real);
    state("body.identity", 16);
    split_rest(archive.take(rows * 16), snapshot);
    cache("body.box", 32);
    state("body.locked_translation", 1);

    rows = std::size_t(header.lists.bodies) + 1;
    cache("pair.first_of", 4);

    rows = header.joints;
    state("joint.header", 16);
    state("joint.anchors", 8 * real);
    state("joint.world_anchor", 24);
    state("joint.axes", 8 * real);
    cache("joint.forces", 6 * real);
    state("joint.history", 16);

    rows = joints_if_used(kDrives);
    state("joint.drives", 60 * real);
    cache("joint.drive_forces", 24 * real);

    rows = joints_if_used(kWideRows);
    state("joint.equations", 6 * (16 * real + 8));
    state("joint.gearing", 40);

    rows = joints_if_used(kBreakable);
    state("joint.strength", 2 * real);

    rows = header.lists.pairs;
    cache("pair.key", 16);
    cache("pair.axis", 3 * real);
    cache("pair.manifold", 4);

    rows = header.lists.manifolds;
    cache("manifold.header", 20);
    cache("manifold.points", 24 * real);
    cache("manifold.forces", 12 * real);

    Archive::require(archive.is_at_end());
}

}  // namespace cairn::version_1
