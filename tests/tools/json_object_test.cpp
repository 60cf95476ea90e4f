#include <bit>
#include <cstdint>
#include <limits>
#include <nlohmann/json.hpp>
#include <random>

#include "json_object.hpp"
#include "support/catch.hpp"

using cairn::tool::JsonObject;

namespace {

/// What an independent reader finds in our text.
template <class Value>
nlohmann::json read_back(const Value& value) {
    return nlohmann::json::parse(JsonObject().add("v", value).text())["v"];
}

/// What is left of a string after an independent writer has replaced its invalid bytes.
nlohmann::json reference(const std::string& text) {
    return nlohmann::json::parse(nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
}

}  // namespace

TEST_CASE("A JSON object keeps its members in order, and nests") {
    JsonObject line;
    line.add("z", true).add("a", std::numeric_limits<std::uint64_t>::max()).add("none", std::vector<int>());
    line.add("list", std::vector{JsonObject().add("n", -1), JsonObject()});
    CHECK(line.text() == R"({"z":true,"a":18446744073709551615,"none":[],"list":[{"n":-1},{}]})");
}

TEST_CASE("A double in JSON reads back as the same double, and is null if it is not finite") {
    using Limits = std::numeric_limits<double>;
    for (const double number : {0.0, -0.0, 2.0, 0.1, -1.0 / 3, 0.00009999, 0.00012345678901234567, 999999999999999.0,
                                1e21, 1.5e300, Limits::denorm_min(), Limits::lowest()}) {
        const nlohmann::json value = read_back(number);
        REQUIRE(value.is_number_float());
        CHECK(std::bit_cast<std::uint64_t>(value.get<double>()) == std::bit_cast<std::uint64_t>(number));
    }
    CHECK(read_back(Limits::infinity()).is_null());
    CHECK(read_back(Limits::quiet_NaN()).is_null());
}

TEST_CASE("Any bytes in a JSON string are escaped or replaced as an independent writer does it") {
    for (int byte = 0; byte < 256; ++byte) {
        const std::string text(1, static_cast<char>(byte));
        CHECK(read_back(text) == reference(text));
    }
    // The bytes on each side of every boundary in UTF-8.
    const std::string edges = "a\"\x7F\x80\x8F\x90\x9F\xA0\xBF\xC1\xC2\xDF\xE0\xE1\xED\xEF\xF0\xF1\xF4\xF5";
    std::mt19937 random(1);
    for (int trial = 0; trial < 20000; ++trial) {
        std::string text(1 + random() % 6, ' ');
        for (char& byte : text) byte = edges[random() % edges.size()];
        REQUIRE(read_back(text) == reference(text));
    }
}
