#include <stb_image.h>

#include <algorithm>
#include <memory>

#include "workspace.hpp"

namespace {

constexpr int kWidth = 640;
constexpr int kHeight = 480;

using Picture = std::unique_ptr<stbi_uc[], decltype(&stbi_image_free)>;

/// A grey level for each pixel.
Picture screenshot(const std::string& scene, int steps, const std::string& flags = "") {
    const Workspace folder;
    folder.write("scene.json", scene);
    const std::string command = "cairn view scene.json --screenshot a.png --size 640x480 --no-panels --steps ";
    CHECK_THAT(folder.output_of(command + std::to_string(steps) + ' ' + flags), has(" ms a frame"));
    int width = 0;
    int height = 0;
    Picture picture(stbi_load(folder.path("a.png").c_str(), &width, &height, nullptr, 1), stbi_image_free);
    REQUIRE(picture);
    REQUIRE(std::pair(width, height) == std::pair(kWidth, kHeight));
    return picture;
}

/// The height over the width of the box around all that differs.
double tallness_of_difference(const Picture& a, const Picture& b) {
    std::vector<int> columns;
    std::vector<int> rows;
    for (int pixel = 0; pixel < kWidth * kHeight; ++pixel) {
        if (std::abs(a[pixel] - b[pixel]) < 4) continue;
        columns.push_back(pixel % kWidth);
        rows.push_back(pixel / kWidth);
    }
    REQUIRE(rows.size() > 1000);
    return 1.0 * (rows.back() - rows.front()) / (std::ranges::max(columns) - std::ranges::min(columns));
}

}  // namespace

TEST_CASE("with no display, a screenshot shows the bodies where the steps have left them") {
    const std::string balls = R"({"shapes": {"ball": {"type": "sphere", "radius": 0.5}}, "bodies": [
        {"shape": "ball", "motion": "kinematic"}, {"shape": "ball", "motion": "kinematic", "velocity": [0, 3, 0]}]})";
    const Picture sky = screenshot(R"({"bodies": []})", 0);
    CHECK_THAT(tallness_of_difference(sky, screenshot(balls, 0)), near(1, 0.02));
    // Four diameters from top to bottom, less what the camera's tilt and perspective take.
    CHECK_THAT(tallness_of_difference(sky, screenshot(balls, 60)), near(3.6, 0.4));
}

TEST_CASE("with no display the viewer says so and names the command that needs none") {
    const Workspace folder;
    const Outcome outcome = folder.shell("cairn view anvil");
    CHECK(outcome.status == 3);
    CHECK_THAT(outcome.err, has("there is no display") && has("`cairn run`"));
    CHECK(folder.files().empty());
}

TEST_CASE("the viewer refuses a bad scene before it opens a window") {
    const Workspace folder;
    folder.write("bad.json", R"({"bodies": [{"shape": {"type": "sphere", "radius": 0}}]})");
    const Outcome outcome = folder.shell("cairn view bad.json");
    CHECK(outcome.status == 2);
    CHECK_THAT(outcome.err, has("bad.json: bodies[0].shape: radius"));
}
