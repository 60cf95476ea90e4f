#include "viewer/renderer.hpp"

#include <algorithm>
#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>
#include <map>

#include "shaders.hpp"

namespace cairn::viewer {
namespace {

constexpr int kPoseUnit = 0;
constexpr int kEarlierPoseUnit = 1;
constexpr int kColourUnit = 2;
constexpr int kShadowUnit = 3;
constexpr int kWheelUnit = 4;
constexpr int kEarlierWheelUnit = 5;
constexpr int kShadowMapSize = 2048;
constexpr float kGlassOpacity = 0.1F;

const glm::vec3 kToSun = glm::normalize(glm::vec3(-0.3, 0.8, 0.55));
const glm::vec3 kHazeColour(0.84, 0.88, 0.93);

/// Haze hides the far edge of a plane. It starts beyond any land, which would otherwise pass for sky, and it is
/// complete before the camera's far clipping plane.
float haze_distance(const Camera& camera, const Staging& staging) {
    return std::clamp(2 * staging.land_size, 6 * camera.distance(), 100 * camera.distance());
}

/// One for each set of looks that differ only in colour.
std::vector<Instances> instances_of(const Staging& staging, const std::vector<Look>& looks, Role role) {
    std::map<std::tuple<int, bool, float, float, float, float>, std::vector<int>> alike;
    for (int index = 0; index < std::ssize(looks); ++index) {
        const Look& look = looks[index];
        const glm::vec3& belt = look.belt_velocity;
        if (look.role == role) alike[{look.surface, look.moves, belt.x, belt.y, belt.z, look.opacity}].push_back(index);
    }
    std::vector<Instances> sets;
    for (const auto& [key, indices] : alike) {
        const Look& look = looks[indices.front()];
        sets.emplace_back(staging.surfaces[look.surface], indices, look);
    }
    return sets;
}

}  // namespace

Renderer::Renderer()
    : body_program_(shaders::kBodyVert, shaders::kBodyFrag),
      shadow_program_(shaders::kBodyVert, shaders::kShadowFrag),
      sky_program_(shaders::kSkyVert, shaders::kSkyFrag),
      line_program_(shaders::kLineVert, shaders::kLineFrag) {
    glBindTexture(GL_TEXTURE_2D, shadow_map_);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT24, kShadowMapSize, kShadowMapSize, 0, GL_DEPTH_COMPONENT,
                 GL_FLOAT, nullptr);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glBindTexture(GL_TEXTURE_2D, 0);

    glBindFramebuffer(GL_FRAMEBUFFER, shadow_target_);
    glFramebufferTexture(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, shadow_map_, 0);
    glDrawBuffer(GL_NONE);
    glReadBuffer(GL_NONE);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);

    glBindVertexArray(line_layout_);
    glBindBuffer(GL_ARRAY_BUFFER, line_buffer_);
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, sizeof(LineEnd), gl::at_offset(offsetof(LineEnd, position)));
    glVertexAttribPointer(1, 4, GL_UNSIGNED_BYTE, GL_TRUE, sizeof(LineEnd), gl::at_offset(offsetof(LineEnd, colour)));
    for (const GLuint attribute : {0, 1}) glEnableVertexAttribArray(attribute);
    glBindVertexArray(0);
}

void Renderer::set_frame(std::shared_ptr<const Frame> frame) {
    if (frame == frame_) return;
    const bool same_scene = frame_ && frame_->staging == frame->staging;
    if (!same_scene) set_staging(*frame->staging);
    if (!same_scene || frame->step != frame_->step) {
        can_blend_ = same_scene && frame->step == frame_->step + 1;
        std::swap(poses_, earlier_poses_);
        std::swap(wheel_poses_, earlier_wheel_poses_);
    }
    poses_->assign(*frame);
    wheel_poses_->assign(frame->wheels);

    if (!frame->colours.empty()) {
        gl::fill(GL_TEXTURE_BUFFER, colour_buffer_, std::span(frame->colours), GL_STREAM_DRAW);
    } else if (!same_scene || !frame_->colours.empty()) {
        std::vector<Srgb> colours;
        for (const Look& look : frame->staging->looks) colours.push_back(look.colour);
        gl::fill<Srgb>(GL_TEXTURE_BUFFER, colour_buffer_, colours);
    }
    gl::fill(GL_ARRAY_BUFFER, line_buffer_, std::span(frame->lines), GL_STREAM_DRAW);
    frame_ = std::move(frame);
}

void Renderer::set_staging(const Staging& staging) {
    props_ = instances_of(staging, staging.looks, Role::Prop);
    ground_ = instances_of(staging, staging.looks, Role::Ground);
    walls_ = instances_of(staging, staging.looks, Role::Wall);
    fluids_ = instances_of(staging, staging.looks, Role::Fluid);
    wheels_ = instances_of(staging, staging.wheels, Role::Prop);
}

void Renderer::draw(const Camera& camera, const Viewport& viewport, bool glass_walls, float blend) {
    blend_ = can_blend_ ? blend : 1;
    poses_->bind(kPoseUnit);
    earlier_poses_->bind(kEarlierPoseUnit);
    wheel_poses_->bind(kWheelUnit);
    earlier_wheel_poses_->bind(kEarlierWheelUnit);
    glActiveTexture(GL_TEXTURE0 + kColourUnit);
    glBindTexture(GL_TEXTURE_BUFFER, colour_texture_);
    glTexBuffer(GL_TEXTURE_BUFFER, GL_RGBA8, colour_buffer_);

    GLint target = 0;
    glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &target);
    const SunView sun = aim_sun(camera);
    draw_shadows(sun, glass_walls);
    glBindFramebuffer(GL_FRAMEBUFFER, target);
    glViewport(viewport.left, 0, viewport.width, viewport.height);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    draw_sky(camera, viewport.aspect());
    draw_bodies(camera, viewport.aspect(), sun, glass_walls);
    draw_lines(camera.clip_from_world(viewport.aspect()));
    glActiveTexture(GL_TEXTURE0);
}

Renderer::SunView Renderer::aim_sun(const Camera& camera) {
    const float reach = 0.9F * camera.distance();
    const float texel = 2 * reach / kShadowMapSize;
    const glm::mat4 turn = glm::lookAt(kToSun, glm::vec3(0), {0, 1, 0});
    // Moving by whole texels keeps the shadows' edges still while the camera travels.
    const glm::vec3 centre = texel * glm::round(glm::vec3(turn * glm::vec4(camera.target(), 1)) / texel);
    const glm::mat4 view = glm::translate(glm::mat4(1), -centre) * turn;
    return {glm::ortho(-reach, reach, -reach, reach, -3 * reach, 3 * reach) * view, texel};
}

void Renderer::use(const gl::Program& program, const glm::mat4& clip_from_world) const {
    program.use();
    use_poses(program, /*of_wheels=*/false);
    program.set("blend", blend_);
    program.set("colours", kColourUnit);
    program.set("clip_from_world", clip_from_world);
}

void Renderer::use_poses(const gl::Program& program, bool of_wheels) const {
    program.set("of_wheels", of_wheels);
    program.set("poses", of_wheels ? kWheelUnit : kPoseUnit);
    program.set("earlier_poses", of_wheels ? kEarlierWheelUnit : kEarlierPoseUnit);
    program.set("earlier_count", blend_ < 1 ? (of_wheels ? earlier_wheel_poses_ : earlier_poses_)->count() : 0);
}

void Renderer::draw_all(const std::vector<Instances>& sets, const gl::Program& program) const {
    for (const Instances& set : sets) set.draw(program, poses_->count());
}

void Renderer::draw_wheels(const gl::Program& program) const {
    use_poses(program, /*of_wheels=*/true);
    for (const Instances& set : wheels_) set.draw(program, wheel_poses_->count());
    use_poses(program, /*of_wheels=*/false);
}

void Renderer::draw_fluids() const {
    // A pool's sides often lie in its walls' faces, and the offset lets the walls win.
    glEnable(GL_POLYGON_OFFSET_FILL);
    glPolygonOffset(1, 1);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    glEnable(GL_BLEND);
    glDepthMask(GL_FALSE);
    draw_all(fluids_, body_program_);
    glDepthMask(GL_TRUE);
    glDisable(GL_BLEND);
    glDisable(GL_POLYGON_OFFSET_FILL);
}

void Renderer::draw_shadows(const SunView& sun, bool glass_walls) const {
    glBindFramebuffer(GL_FRAMEBUFFER, shadow_target_);
    glViewport(0, 0, kShadowMapSize, kShadowMapSize);
    glClear(GL_DEPTH_BUFFER_BIT);
    glEnable(GL_DEPTH_TEST);
    use(shadow_program_, sun.clip_from_world);
    draw_all(props_, shadow_program_);
    draw_wheels(shadow_program_);
    draw_all(ground_, shadow_program_);
    if (!glass_walls) draw_all(walls_, shadow_program_);
}

void Renderer::draw_lines(const glm::mat4& clip_from_world) const {
    // Contacts and joints are mostly inside bodies, so the lines go over everything.
    glDisable(GL_DEPTH_TEST);
    line_program_.use();
    line_program_.set("clip_from_world", clip_from_world);
    glBindVertexArray(line_layout_);
    glDrawArrays(GL_LINES, 0, static_cast<GLsizei>(frame_->lines.size()));
}

void Renderer::draw_sky(const Camera& camera, float aspect) const {
    glDisable(GL_DEPTH_TEST);
    sky_program_.use();
    sky_program_.set("direction_from_clip", glm::inverse(camera.clip_from_direction(aspect)));
    sky_program_.set("to_sun", kToSun);
    sky_program_.set("haze_colour", kHazeColour);
    glBindVertexArray(no_vertices_);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

void Renderer::draw_bodies(const Camera& camera, float aspect, const SunView& sun, bool glass_walls) const {
    glActiveTexture(GL_TEXTURE0 + kShadowUnit);
    glBindTexture(GL_TEXTURE_2D, shadow_map_);
    glEnable(GL_DEPTH_TEST);
    use(body_program_, camera.clip_from_world(aspect));
    body_program_.set("picked", frame_->picked ? static_cast<int>(frame_->picked->body.index) : -1);
    body_program_.set("shows_own_colours", frame_->colours.empty());
    body_program_.set("time", static_cast<float>((frame_->step - 1.0 + blend_) * frame_->time_step));
    body_program_.set("shadow_map", kShadowUnit);
    body_program_.set("sun_from_world", sun.clip_from_world);
    body_program_.set("shadow_texel", sun.texel);
    body_program_.set("eye", camera.eye());
    body_program_.set("to_sun", kToSun);
    body_program_.set("haze_colour", kHazeColour);
    body_program_.set("haze_distance", haze_distance(camera, *frame_->staging));
    body_program_.set("opacity", 1.0F);
    draw_all(ground_, body_program_);

    // Panes this faint look the same in any order. The props are drawn over them, and so keep their colours.
    if (glass_walls) {
        body_program_.set("opacity", kGlassOpacity);
        glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
        glEnable(GL_BLEND);
        glDepthMask(GL_FALSE);
    }
    draw_all(walls_, body_program_);
    glDepthMask(GL_TRUE);
    glDisable(GL_BLEND);

    body_program_.set("opacity", 1.0F);
    draw_all(props_, body_program_);
    draw_wheels(body_program_);
    draw_fluids();
}

}  // namespace cairn::viewer
