#include "viewer/renderer.hpp"

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

#include "shaders.hpp"

namespace cairn::viewer {
namespace {

static_assert(sizeof(RenderPose) == 7 * sizeof(float), "body.vert reads poses as they lie in memory");

constexpr int kPoseUnit = 0;
constexpr int kShadowUnit = 1;
constexpr int kShadowMapSize = 2048;
constexpr float kGlassOpacity = 0.1F;

const glm::vec3 kToSun = glm::normalize(glm::vec3(-0.3, 0.8, 0.55));
const glm::vec3 kHazeColour(0.84, 0.88, 0.93);

void draw_all(const std::vector<Batch>& batches, const gl::Program& program) {
    for (const Batch& batch : batches) batch.draw(program);
}

}  // namespace

Renderer::Renderer()
    : body_program_(shaders::kBodyVert, shaders::kBodyFrag),
      shadow_program_(shaders::kBodyVert, shaders::kShadowFrag),
      sky_program_(shaders::kSkyVert, shaders::kSkyFrag) {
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
}

void Renderer::set_scene(const Scene& scene, const Staging& staging) {
    const auto batches = [&](Role role) {
        std::vector<std::vector<int>> bodies(scene.shapes.size());
        for (std::size_t body = 0; body < scene.bodies.size(); ++body) {
            if (staging.looks[body].role == role) bodies[scene.bodies[body].shape].push_back(static_cast<int>(body));
        }
        std::vector<Batch> made;
        for (std::size_t shape = 0; shape < bodies.size(); ++shape) {
            if (!bodies[shape].empty()) made.emplace_back(staging.surfaces[shape], bodies[shape], staging.looks);
        }
        return made;
    };
    props_ = batches(Role::Prop);
    ground_ = batches(Role::Ground);
    walls_ = batches(Role::Wall);
}

void Renderer::draw(std::span<const RenderPose> poses, const Camera& camera, const Viewport& viewport,
                    bool glass_walls) {
    gl::fill(GL_TEXTURE_BUFFER, pose_buffer_, poses, GL_STREAM_DRAW);
    glActiveTexture(GL_TEXTURE0 + kPoseUnit);
    glBindTexture(GL_TEXTURE_BUFFER, pose_texture_);
    glTexBuffer(GL_TEXTURE_BUFFER, GL_R32F, pose_buffer_);

    const SunView sun = aim_sun(camera);
    draw_shadows(sun, glass_walls);
    glViewport(viewport.left, 0, viewport.width, viewport.height);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    draw_sky(camera, viewport.aspect());
    draw_bodies(camera, viewport.aspect(), sun, glass_walls);
}

Renderer::SunView Renderer::aim_sun(const Camera& camera) {
    const float reach = 0.8F * camera.distance();
    const glm::mat4 view = glm::lookAt(camera.target() + reach * kToSun, camera.target(), {0, 1, 0});
    return {glm::ortho(-reach, reach, -reach, reach, -2 * reach, 4 * reach) * view, 2 * reach / kShadowMapSize};
}

void Renderer::draw_shadows(const SunView& sun, bool glass_walls) const {
    glBindFramebuffer(GL_FRAMEBUFFER, shadow_target_);
    glViewport(0, 0, kShadowMapSize, kShadowMapSize);
    glClear(GL_DEPTH_BUFFER_BIT);
    glEnable(GL_DEPTH_TEST);
    shadow_program_.use();
    shadow_program_.set("poses", kPoseUnit);
    shadow_program_.set("clip_from_world", sun.clip_from_world);
    draw_all(props_, shadow_program_);
    draw_all(ground_, shadow_program_);
    if (!glass_walls) draw_all(walls_, shadow_program_);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

void Renderer::draw_sky(const Camera& camera, float aspect) const {
    glDisable(GL_DEPTH_TEST);
    sky_program_.use();
    sky_program_.set("direction_from_clip", glm::inverse(camera.clip_from_direction(aspect)));
    sky_program_.set("haze_colour", kHazeColour);
    glBindVertexArray(no_vertices_);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

void Renderer::draw_bodies(const Camera& camera, float aspect, const SunView& sun, bool glass_walls) const {
    glActiveTexture(GL_TEXTURE0 + kShadowUnit);
    glBindTexture(GL_TEXTURE_2D, shadow_map_);
    glEnable(GL_DEPTH_TEST);
    body_program_.use();
    body_program_.set("poses", kPoseUnit);
    body_program_.set("shadow_map", kShadowUnit);
    body_program_.set("clip_from_world", camera.clip_from_world(aspect));
    body_program_.set("sun_from_world", sun.clip_from_world);
    body_program_.set("shadow_texel", sun.texel);
    body_program_.set("eye", camera.eye());
    body_program_.set("to_sun", kToSun);
    body_program_.set("haze_colour", kHazeColour);
    body_program_.set("haze_distance", 6 * camera.distance());
    body_program_.set("opacity", 1.0F);
    draw_all(ground_, body_program_);

    // Panes this faint look the same in any order. The props are drawn over them, and so keep their colours.
    if (glass_walls) {
        body_program_.set("opacity", kGlassOpacity);
        glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
        glEnable(GL_BLEND);
        glEnable(GL_CULL_FACE);
        glDepthMask(GL_FALSE);
    }
    draw_all(walls_, body_program_);
    glDepthMask(GL_TRUE);
    glDisable(GL_CULL_FACE);
    glDisable(GL_BLEND);

    body_program_.set("opacity", 1.0F);
    draw_all(props_, body_program_);
}

}  // namespace cairn::viewer
