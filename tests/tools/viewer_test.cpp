#include <stb_image.h>

#include <algorithm>
#include <memory>

#include "workspace.hpp"

namespace {

constexpr int kWidth = 1280;
constexpr int kHeight = 720;
constexpr int kPanelWidth = 250;

using Picture = std::unique_ptr<stbi_uc[], decltype(&stbi_image_free)>;

/// A grey level for each pixel.
Picture screenshot(const std::string& scene, int steps) {
    const Workspace folder;
    folder.write("scene.json", scene);
    const std::string display = "xvfb-run --auto-servernum --server-args='-screen 0 1280x720x24' ";
    CHECK(folder.output_of(display + "cairn view scene.json --screenshot a.png --steps " + std::to_string(steps))
              .empty());
    int width = 0;
    int height = 0;
    Picture picture(stbi_load(folder.path("a.png").c_str(), &width, &height, nullptr, 1), stbi_image_free);
    REQUIRE(picture);
    REQUIRE(std::pair(width, height) == std::pair(kWidth, kHeight));
    return picture;
}

/// The height over the width of the box around all that differs, beside the panel.
double tallness_of_difference(const Picture& a, const Picture& b) {
    std::vector<int> columns;
    std::vector<int> rows;
    for (int pixel = 0; pixel < kWidth * kHeight; ++pixel) {
        if (pixel % kWidth < kPanelWidth || std::abs(a[pixel] - b[pixel]) < 4) continue;
        columns.push_back(pixel % kWidth);
        rows.push_back(pixel / kWidth);
    }
    REQUIRE(rows.size() > 1000);
    return 1.0 * (rows.back() - rows.front()) / (std::ranges::max(columns) - std::ranges::min(columns));
}

}  // namespace

TEST_CASE("a screenshot shows the bodies where the steps have left them") {
    const std::string balls = R"({"shapes": {"ball": {"type": "sphere", "radius": 0.5}}, "bodies": [
        {"shape": "ball", "motion": "kinematic"}, {"shape": "ball", "motion": "kinematic", "velocity": [0, 3, 0]}]})";
    const Picture sky = screenshot(R"({"bodies": []})", 0);
    CHECK_THAT(tallness_of_difference(sky, screenshot(balls, 0)), near(1, 0.02));
    // Four diameters from top to bottom, less what the camera's tilt and perspective take.
    CHECK_THAT(tallness_of_difference(sky, screenshot(balls, 60)), near(3.6, 0.4));
}

TEST_CASE("with no display the viewer says so and names the command that needs none") {
    const Workspace folder;
    const Outcome outcome = folder.shell("cairn view anvil --screenshot a.png");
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
