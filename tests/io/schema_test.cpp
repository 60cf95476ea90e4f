#include <nlohmann/json.hpp>
#include <valijson/adapters/nlohmann_json_adapter.hpp>
#include <valijson/schema.hpp>
#include <valijson/schema_parser.hpp>
#include <valijson/validator.hpp>

#include "io/files.hpp"
#include "io/scene_keys.hpp"

using namespace cairn;
using namespace cairn::test;
using nlohmann::json;

namespace {

const json& schema_text() {
    static const json text = json::parse(contents(CAIRN_SOURCE_DIR "/docs/scene.schema.json"));
    return text;
}

bool schema_accepts(const json& scene) {
    using Adapter = valijson::adapters::NlohmannJsonAdapter;
    static const auto parsed_schema = [] {
        auto schema = std::make_unique<valijson::Schema>();
        valijson::SchemaParser().populateSchema(Adapter(schema_text()), *schema);
        return schema;
    }();
    return valijson::Validator().validate(*parsed_schema, Adapter(scene), nullptr);
}

/// Faults that a schema can't see, such as a name that is not there, don't count.
bool reader_accepts(const json& scene) {
    try {
        static_cast<void>(parsed(scene.dump()));
        return true;
    } catch (const Error& error) {
        const std::string message = error.what();
        return message.find(": no ") != std::string::npos || message.find("two different") != std::string::npos;
    }
}

json complete_json() {
    return json::parse(contents(io_fixture("version_1_complete.json")));
}

json robot_json() {
    return json::parse(contents(io_fixture("robot.json")));
}

json harbour_json() {
    return json::parse(contents(io_fixture("harbour.json")));
}

/// Calls `visit` with the place of every member of every object.
template <class Visit>
void for_each_member(const json& value, const json::json_pointer& place, const Visit& visit) {
    if (!value.is_structured()) return;
    for (const auto& entry : value.items()) {
        if (value.is_object()) visit(place / entry.key());
        for_each_member(entry.value(), place / entry.key(), visit);
    }
}

template <class... Types>
void check_keys_are_in(const json& object) {
    const auto check = [&](const auto& names) {
        for (const std::string_view name : names)
            CHECK_THAT(object.at("properties").dump(), says('"' + std::string(name) + "\":"));
    };
    (check(kKeyNames<Types>), ...);
}

}  // namespace

TEST_CASE("the schema accepts the fixtures and what is saved") {
    CHECK(schema_accepts(complete_json()));
    CHECK(schema_accepts(json::parse(fixture("version_1.json"))));
    CHECK(schema_accepts(json::parse(saved(parsed(complete_json().dump())))));
    CHECK(schema_accepts(robot_json()));
    CHECK(schema_accepts(json::parse(saved(parsed(robot_json().dump())))));
    CHECK(schema_accepts(harbour_json()));
    CHECK(schema_accepts(json::parse(saved(parsed(harbour_json().dump())))));
}

TEST_CASE("the schema has every type and key that the reader has") {
    const json& definitions = schema_text().at("definitions");
    CHECK(definitions.at("shape").at("properties").at("type").at("enum") == json(kShapeTypes));
    CHECK(definitions.at("joint").at("properties").at("type").at("enum") == json(kJointTypes));
    check_keys_are_in<Scene>(schema_text());
    check_keys_are_in<BodyDef, Material, Inertia, Reports>(definitions.at("body"));
    check_keys_are_in<Child, CollisionFilter>(definitions.at("child"));
    check_keys_are_in<Material>(definitions.at("material"));
    check_keys_are_in<Fluid>(definitions.at("fluid"));
    check_keys_are_in<HeightField>(definitions.at("height_field"));
    check_keys_are_in<OrientationDrive>(definitions.at("orientation_drive"));
    check_keys_are_in<VehicleJoint, JointOptions>(definitions.at("vehicle"));
    check_keys_are_in<Wheel>(definitions.at("vehicle_wheel"));
    check_keys_are_in<Tyre>(definitions.at("tyre"));
    check_keys_are_in<AntiRollBar>(definitions.at("anti_roll_bar"));
    check_keys_are_in<Drivetrain>(definitions.at("drivetrain"));
    check_keys_are_in<VehicleControls>(definitions.at("vehicle_controls"));
    check_keys_are_in<Mesh>(definitions.at("mesh").at("else"));
    CHECK(definitions.at("rule").at("enum") == json(kCombineNames));
    check_keys_are_in<SceneActuator, Transmission>(definitions.at("actuator"));
    check_keys_are_in<AffineTerms>(definitions.at("affine_terms"));
    check_keys_are_in<SceneSite>(definitions.at("site"));
    check_keys_are_in<SceneVisual>(definitions.at("visual"));
    check_keys_are_in<Keyframe, BodyState, KeyframeJoint>(definitions.at("keyframe"));
    check_keys_are_in<Expectations>(definitions.at("expect"));
    check_keys_are_in<EndRegion>(definitions.at("region"));
    check_keys_are_in<Tolerance>(definitions.at("tolerance"));
    check_keys_are_in<Spring>(definitions.at("spring"));
    check_keys_are_in<Freedom>(definitions.at("freedom"));
    check_keys_are_in<CustomRow>(definitions.at("row"));
    for (const SceneJoint& joint : parsed(complete_json().dump()).joints) {
        const json& definition = definitions.at(std::string(kJointTypes[joint.def.index()]));
        std::visit([&]<class Joint>(const Joint&) { check_keys_are_in<Joint, JointOptions>(definition); }, joint.def);
    }
}

TEST_CASE("the schema takes a target's speed only with a target, and no speed limit of 0") {
    const auto accepts = [](const std::string& key, const json& value) {
        json scene = complete_json();
        scene["joints"][1][key] = value;
        return schema_accepts(scene);
    };
    CHECK(accepts("motor", {{"target", 1}, {"max_force", 2}, {"target_speed", 3}}));
    CHECK_FALSE(accepts("motor", {{"speed", 1}, {"max_force", 2}, {"target_speed", 3}}));
    CHECK(accepts("max_speed", 2));
    CHECK(accepts("max_speed", json()));
    CHECK_FALSE(accepts("max_speed", 0));
}

TEST_CASE("the schema and the reader agree when any key is dropped or misspelt or given a wrong value") {
    const json whole = GENERATE(complete_json(), robot_json(), harbour_json());
    for_each_member(whole, json::json_pointer(), [&](const json::json_pointer& place) {
        const auto check = [&](const json& scene) {
            INFO(place.to_string() << " in " << scene[place.parent_pointer()].dump().substr(0, 300));
            CHECK(schema_accepts(scene) == reader_accepts(scene));
        };
        json scene = whole;
        if (place.back() != "$schema") {
            for (const json& wrong : {json(), json(true), json::array({json::array()})}) {
                scene[place] = wrong;
                check(scene);
            }
        }
        scene[place.parent_pointer()].erase(place.back());
        if (place.back() != "shapes") check(scene);
        scene[place.parent_pointer()][place.back() + 'x'] = whole[place];
        check(scene);
    });
}
