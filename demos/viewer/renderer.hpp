#pragma once

#include "viewer/batch.hpp"
#include "viewer/camera.hpp"

namespace cairn::viewer {

/// The part of the window that shows the scene, in pixels.
struct Viewport {
    int left = 0, width = 1, height = 1;

    [[nodiscard]] float aspect() const { return static_cast<float>(width) / static_cast<float>(height); }
};

class Renderer {
public:
    Renderer();

    void set_scene(const Scene& scene, const Staging& staging);
    void draw(std::span<const RenderPose> poses, const Camera& camera, const Viewport& viewport, bool glass_walls);

private:
    /// The box that the shadow map covers.
    struct SunView {
        glm::mat4 clip_from_world;
        float texel;  ///< Metres.
    };

    static SunView aim_sun(const Camera& camera);
    void draw_shadows(const SunView& sun, bool glass_walls) const;
    void draw_sky(const Camera& camera, float aspect) const;
    void draw_bodies(const Camera& camera, float aspect, const SunView& sun, bool glass_walls) const;

    gl::Program body_program_, shadow_program_, sky_program_;
    gl::Buffer pose_buffer_;
    gl::Texture pose_texture_, shadow_map_;
    gl::Framebuffer shadow_target_;
    gl::VertexArray no_vertices_;
    std::vector<Batch> props_, ground_, walls_;
};

}  // namespace cairn::viewer
