// The broad phase, against trying every pair.
#include <algorithm>
#include <set>

#include "stages/crowd.hpp"
#include "support/catch.hpp"

namespace cairn::test {
namespace {

using KeyTuple = std::array<int, 4>;  // a, b, child_a, child_b

std::vector<KeyTuple> listed_keys(const CrowdStep& step) {
    std::vector<KeyTuple> keys(step.pairs.size());
    std::ranges::transform(step.pairs, keys.begin(), [](const PairKey& key) {
        return KeyTuple{key.a, key.b, key.child_a, key.child_b};
    });
    return keys;
}

bool passes_filters(const CrowdStep& step, int first, int second) {
    const RigBody& a = step.bodies[first];
    const RigBody& b = step.bodies[second];
    if (a.role == Role::Absent || b.role == Role::Absent || a.world != b.world) return false;
    if ((a.layers & b.mask) == 0 || (b.layers & a.mask) == 0) return false;
    if (step.joined.contains(std::minmax(first, second))) return false;
    const auto is_noticed = [](const RigBody& body) {
        return body.role == Role::Solid && body.motion != Motion::Static;
    };
    if (a.role == Role::Sensor) return is_noticed(b);
    if (b.role == Role::Sensor) return is_noticed(a);
    return a.is_dynamic() || b.is_dynamic();
}

// Body a searches. If both do, it is the smaller, or else the earlier.
bool comes_first(const CrowdStep& step, int a, int b) {
    const auto rank = [&](int body) {
        return std::tuple(!step.bodies[body].searches(), step.shape_of(body).data->cooked.collider.outer_radius, body);
    };
    return rank(a) < rank(b);
}

bool boxes_overlap(const Bounds& a, const Bounds& b) {
    return a.low.x <= b.high.x && b.low.x <= a.high.x && a.low.y <= b.high.y && b.low.y <= a.high.y &&
           a.low.z <= b.high.z && b.low.z <= a.high.z;
}

/// Every pair of bodies that may have pairs of parts, as (a, b).
std::set<std::pair<int, int>> overlapping_bodies(const CrowdStep& step) {
    std::set<std::pair<int, int>> pairs;
    const int count = int(step.bodies.size());
    for (int a = 0; a < count; ++a) {
        for (int b = 0; b < count; ++b) {
            if (boxes_overlap(step.boxes[a], step.boxes[b]) && passes_filters(step, a, b) && comes_first(step, a, b))
                pairs.emplace(a, b);
        }
    }
    return pairs;
}

/// The balls of each part of a body, in the world's frame, at a time within the step.
std::vector<std::vector<Ball>> placed_parts(const CrowdStep& step, int body, double time) {
    const Pose pose = step.bodies[body].pose_after(time);
    std::vector<std::vector<Ball>> parts = step.shape_of(body).parts;
    for (std::vector<Ball>& part : parts) {
        for (Ball& ball : part) ball.centre = pose * ball.centre;
    }
    return parts;
}

// Every shape of a crowd is large enough to have the whole margin.
bool are_near(const std::vector<Ball>& first, const std::vector<Ball>& second) {
    constexpr double kWidestPart = 1.6;
    if (distance(first[0].centre, second[0].centre) > 2 * kWidestPart) return false;
    for (const Ball& a : first) {
        for (const Ball& b : second) {
            if (distance(a.centre, b.centre) - a.radius - b.radius < kContactMargin) return true;
        }
    }
    return false;
}

}  // namespace

TEST_CASE("The broad phase pairs just the convex bodies whose boxes overlap and that pass the filters") {
    std::size_t total = 0;
    for_each_crowd_step(1, [&](const CrowdStep& step) {
        const auto are_convex = [&](int a, int b) {
            return step.shape_of(a).is_convex() && step.shape_of(b).is_convex();
        };
        const std::set<std::pair<int, int>> overlapping = overlapping_bodies(step);
        std::vector<KeyTuple> expected;
        for (const auto& [a, b] : overlapping) {
            if (are_convex(a, b)) expected.push_back({a, b, 0, 0});
        }
        std::vector<KeyTuple> convex;
        std::vector<KeyTuple> strays;  // parts of bodies that are apart or filtered out, or parts that do not exist
        for (const KeyTuple& key : listed_keys(step)) {
            const auto [a, b, child_a, child_b] = key;
            if (are_convex(a, b)) convex.push_back(key);
            if (!overlapping.contains({a, b}) || unsigned(child_a) >= step.shape_of(a).parts.size() ||
                unsigned(child_b) >= step.shape_of(b).parts.size())
                strays.push_back(key);
        }
        REQUIRE(convex == expected);
        CAPTURE(strays);
        REQUIRE(strays.empty());
        total += expected.size();
    });
    CHECK(total > 3000);
}

TEST_CASE("The broad phase lists its pairs in order and each once, and knows where each body's begin") {
    for_each_crowd_step(2, [](const CrowdStep& step) {
        const std::vector<KeyTuple> keys = listed_keys(step);
        const std::set<KeyTuple> sorted(keys.begin(), keys.end());
        REQUIRE_FALSE(keys.empty());
        REQUIRE(keys == std::vector(sorted.begin(), sorted.end()));
        std::vector<int> first_of(step.bodies.size() + 1);
        for (int body = 0; body < std::ssize(first_of); ++body)
            first_of[body] = int(std::ranges::lower_bound(keys, KeyTuple{body, 0, 0, 0}) - keys.begin());
        REQUIRE(step.first_of == first_of);
    });
}

TEST_CASE("A body's box holds its shape and half the margin all through the step, and a removed body's is empty") {
    for_each_crowd_step(3, [](const CrowdStep& step) {
        for (int body = 0; body < std::ssize(step.bodies); ++body) {
            CAPTURE(body, step.bodies[body].shape);
            const Bounds& box = step.boxes[body];
            REQUIRE(box.is_empty() == (step.bodies[body].role == Role::Absent));
            if (box.is_empty()) continue;
            double room = kHuge<double>;
            for (const double share : {0.0, 0.3, 0.7, 1.0}) {
                for (const std::vector<Ball>& part : placed_parts(step, body, share * kRigTimeStep)) {
                    for (const auto& [c, radius] : part) {
                        room = std::min(room, std::min({c.x - box.low.x, c.y - box.low.y, c.z - box.low.z,
                                                        box.high.x - c.x, box.high.y - c.y, box.high.z - c.z}) -
                                                  radius);
                    }
                }
            }
            REQUIRE(room > kContactMargin / 2 - 1e-6);
        }
    });
}

// The bodies of parts that are near have boxes that overlap, as the test above shows.
TEST_CASE("The broad phase misses no triangle or child that comes within the margin of another part in the step") {
    int total = 0;
    for_each_crowd_step(4, [&](const CrowdStep& step) {
        const std::vector<KeyTuple> keys = listed_keys(step);
        const std::set<std::pair<int, int>> overlapping = overlapping_bodies(step);
        std::vector<KeyTuple> missing;
        for (const double time : {0.0, kRigTimeStep}) {
            std::vector<std::vector<std::vector<Ball>>> parts(step.bodies.size());
            for (int body = 0; body < std::ssize(parts); ++body) parts[body] = placed_parts(step, body, time);
            for (const auto& [a, b] : overlapping) {
                if (step.shape_of(a).is_convex() && step.shape_of(b).is_convex()) continue;
                for (int i = 0; i < std::ssize(parts[a]); ++i) {
                    for (int j = 0; j < std::ssize(parts[b]); ++j) {
                        if (!are_near(parts[a][i], parts[b][j])) continue;
                        ++total;
                        if (!std::ranges::binary_search(keys, KeyTuple{a, b, i, j})) missing.push_back({a, b, i, j});
                    }
                }
            }
        }
        CAPTURE(missing);
        REQUIRE(missing.empty());
    });
    CHECK(total > 3000);
}

}  // namespace cairn::test
