#pragma once

#include "viewer/camera.hpp"
#include "viewer/instances.hpp"
#include "viewer/pose_buffer.hpp"

namespace cairn::viewer {

/// The part of the window that shows the scene, in pixels.
struct Viewport {
    int left = 0, width = 1, height = 1;

    [[nodiscard]] float aspect() const { return static_cast<float>(width) / static_cast<float>(height); }
};

class Renderer {
public:
    Renderer();

    /// Takes in a frame, unless it is the one that it has.
    void set_frame(std::shared_ptr<const Frame> frame);
    /// Into the framebuffer that is bound. `blend` goes from 0, at the step before the frame's, to 1.
    void draw(const Camera& camera, const Viewport& viewport, bool glass_walls, float blend);

    /// Whether the poses came without leaving the card.
    [[nodiscard]] bool direct() const { return poses_->direct(); }

private:
    /// The box that the shadow map covers.
    struct SunView {
        glm::mat4 clip_from_world;
        float texel;  ///< Metres.
    };

    void set_staging(const Staging& staging);
    static SunView aim_sun(const Camera& camera);
    void use(const gl::Program& program, const glm::mat4& clip_from_world) const;
    void use_poses(const gl::Program& program, bool of_wheels) const;
    void draw_all(const std::vector<Instances>& sets, const gl::Program& program) const;
    void draw_wheels(const gl::Program& program) const;
    void draw_fluids() const;
    void draw_shadows(const SunView& sun, bool glass_walls) const;
    void draw_sky(const Camera& camera, float aspect) const;
    void draw_bodies(const Camera& camera, float aspect, const SunView& sun, bool glass_walls) const;
    void draw_lines(const glm::mat4& clip_from_world) const;

    gl::Program body_program_, shadow_program_, sky_program_, line_program_;
    std::unique_ptr<PoseBuffer> poses_ = std::make_unique<PoseBuffer>();
    std::unique_ptr<PoseBuffer> earlier_poses_ = std::make_unique<PoseBuffer>();
    std::unique_ptr<PoseBuffer> wheel_poses_ = std::make_unique<PoseBuffer>();
    std::unique_ptr<PoseBuffer> earlier_wheel_poses_ = std::make_unique<PoseBuffer>();
    gl::Buffer colour_buffer_, line_buffer_;
    gl::Texture colour_texture_, shadow_map_;
    gl::Framebuffer shadow_target_;
    gl::VertexArray no_vertices_, line_layout_;
    std::vector<Instances> props_, ground_, walls_, fluids_, wheels_;
    std::shared_ptr<const Frame> frame_;
    bool can_blend_ = false;
    float blend_ = 1;
};

}  // namespace cairn::viewer
