#include "viewer/camera.hpp"

#include <algorithm>
#include <cmath>

#include "support/catch.hpp"

using cairn::viewer::Bounds;
using cairn::viewer::Camera;

namespace {

/// From -1 to 1 across the view, and upwards.
glm::vec2 on_screen(const Camera& camera, const glm::vec3& point, float aspect = 1) {
    const glm::vec4 clip = camera.clip_from_world(aspect) * glm::vec4(point, 1);
    return glm::vec2(clip) / clip.w;
}

Camera looking_at(const glm::vec3& target) {
    Camera camera;
    camera.turn_to(0.6F, 0.3F);
    camera.move_to(target);
    camera.set_distance(10);
    return camera;
}

}  // namespace

TEST_CASE("a framed box nearly fills a wide or a narrow view, and all of it shows") {
    const float aspect = GENERATE(0.4F, 2.5F);
    const Bounds box{{10, 0, -3}, {18, 2, 1}};
    Camera camera = looking_at({0, 0, 0});
    camera.frame(box, aspect);
    float furthest = 0;
    for (const glm::vec3& corner : box.corners()) {
        const glm::vec2 seen = on_screen(camera, corner, aspect);
        furthest = std::max({furthest, std::abs(seen.x), std::abs(seen.y)});
    }
    CHECK_THAT(furthest, near(0.9, 0.09));
}

TEST_CASE("the mouse's ray goes through what is drawn under the mouse") {
    const Camera camera = looking_at({1, 2, 3});
    const glm::vec2 mouse(0.7F, -0.4F);
    CHECK(glm::distance(on_screen(camera, camera.eye() + 5.0F * camera.direction_at(mouse, 2), 2), mouse) < 1e-4);
}

TEST_CASE("a pan keeps the target under the mouse, an orbit keeps it in the middle, and a look keeps the eye") {
    const glm::vec3 target(1, 2, 3);
    const glm::vec2 drag(0.1F, 0.2F);
    Camera camera = looking_at(target);
    const glm::vec3 eye = camera.eye();
    SECTION("pan") {
        camera.pan(drag);
        CHECK(glm::distance(on_screen(camera, target), glm::vec2(0.2F, -0.4F)) < 1e-4);
    }
    SECTION("orbit") {
        camera.orbit(drag);
        CHECK(glm::length(on_screen(camera, target)) < 1e-4);
        CHECK_THAT(glm::distance(camera.eye(), target), near(10, 1e-4));
        CHECK(glm::distance(camera.eye(), eye) > 1);
    }
    SECTION("look") {
        camera.look(drag);
        CHECK(glm::distance(camera.eye(), eye) < 1e-4);
        CHECK(on_screen(camera, target).x < -0.1);
    }
}
