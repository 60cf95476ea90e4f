#include "io/key_reader.hpp"

#include <limits>

#include "io/text_parsing.hpp"

namespace cairn {
namespace {

double bound(JsonValue value, double if_null) {
    return value.kind() == JsonKind::Null ? if_null : value.number();
}

}  // namespace

void read_value(JsonValue value, bool& target) {
    target = value.boolean();
}

void read_value(JsonValue value, int& target) {
    target = value.count();
}

void read_value(JsonValue value, std::uint8_t& target) {
    target = value.kind() == JsonKind::Null ? kHole : static_cast<std::uint8_t>(value.whole(kHole));
}

void read_value(JsonValue value, std::uint32_t& target) {
    target = static_cast<std::uint32_t>(value.whole(std::numeric_limits<std::uint32_t>::max()));
}

void read_value(JsonValue value, std::uint64_t& target) {
    constexpr std::string_view kForm = "a whole number below 2^53, or a string of digits for one below 2^64";
    if (value.kind() != JsonKind::String) {
        if (value.number() > static_cast<double>(kLargestExact)) value.fail_as_not(kForm);
        target = value.whole(kLargestExact);
        return;
    }
    const std::optional<std::uint64_t> number = parse_integer<std::uint64_t>(value.string());
    if (!number) value.fail_as_not(kForm);
    target = *number;
}

void read_value(JsonValue value, double& target) {
    target = value.number();
}

void read_value(JsonValue value, std::string& target) {
    target = value.string();
}

// A term that is left out is 0, whatever the default of the whole.
void read_value(JsonValue value, AffineTerms& target) {
    value.allow_keys(kKeyNames<AffineTerms>);
    target = {};
    read_keys(value, target);
}

void read_value(JsonValue value, Vec3& target) {
    target = value.vector();
}

void read_value(JsonValue value, Quat& target) {
    target = value.quaternion();
}

void read_value(JsonValue value, Motion& target) {
    target = static_cast<Motion>(value.index_among("motion", kMotionNames));
}

void read_value(JsonValue value, Combine& target) {
    target = static_cast<Combine>(value.index_among("rule", kCombineNames));
}

void read_value(JsonValue value, Limits& target) {
    const std::vector<JsonValue> ends = value.elements(2, "[lower, upper]");
    target = {bound(ends[0], -kUnlimited), bound(ends[1], kUnlimited)};
}

void read_value(JsonValue value, Motor& target) {
    value.allow_keys({"speed", "target", "max_force", "target_speed"});
    const std::optional<JsonValue> speed = value.find("speed");
    const std::optional<JsonValue> goal = value.find("target");
    if (speed.has_value() == goal.has_value()) value.fail(R"(give exactly one of "speed" and "target")");
    if (speed) target.speed = speed->number();
    if (goal) target.target = goal->number();
    target.max_force = bound(value.at("max_force"), kUnlimited);
    if (const std::optional<JsonValue> target_speed = value.find("target_speed")) {
        if (!goal) target_speed->fail(R"(only a motor with a "target" has one)");
        target.target_speed = target_speed->number();
    }
}

void read_value(JsonValue value, std::array<std::uint32_t, 3>& triangle) {
    const std::vector<JsonValue> corners = value.elements(3, "three indices of vertices");
    for (std::size_t k = 0; k < triangle.size(); ++k) triangle[k] = corners[k].count();
}

void read_value(JsonValue value, std::array<std::optional<Freedom>, 3>& axes) {
    value.allow_keys(kAxisNames);
    for (std::size_t k = 0; k < axes.size(); ++k) {
        if (const auto freedom = value.find(kAxisNames[k])) read_value(*freedom, axes[k]);
    }
}

}  // namespace cairn
