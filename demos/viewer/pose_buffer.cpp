#include "viewer/pose_buffer.hpp"

namespace cairn::viewer {

static_assert(sizeof(RenderPose) == 7 * sizeof(float), "body.vert reads poses as they lie in memory");

void PoseBuffer::assign(std::span<const RenderPose> poses) {
    count_ = static_cast<int>(poses.size());
    shared_.reset();
    direct_ = false;
    gl::fill(GL_TEXTURE_BUFFER, buffer_, poses, GL_STREAM_DRAW);
}

void PoseBuffer::assign(const Frame& frame) {
    if (!frame.device_poses || frame.pose_count == 0) return assign(frame.poses);
    const bool resized = std::exchange(count_, frame.pose_count) != frame.pose_count;
    if (resized || !shared_) {
        shared_.reset();
        glBindBuffer(GL_TEXTURE_BUFFER, buffer_);
        glBufferData(GL_TEXTURE_BUFFER, count_ * sizeof(RenderPose), nullptr, GL_DYNAMIC_DRAW);
        shared_ = std::make_unique<SharedBuffer>(buffer_, *frame.device_poses);
    }
    direct_ = shared_->assign(*frame.device_poses);
    if (direct_) return;
    std::vector<RenderPose> poses(count_);
    frame.device_poses->copy_to_host(poses.data());
    glBindBuffer(GL_TEXTURE_BUFFER, buffer_);
    glBufferSubData(GL_TEXTURE_BUFFER, 0, count_ * sizeof(RenderPose), poses.data());
}

void PoseBuffer::bind(int unit) const {
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(GL_TEXTURE_BUFFER, texture_);
    if (count_ > 0) glTexBuffer(GL_TEXTURE_BUFFER, GL_R32F, buffer_);
}

}  // namespace cairn::viewer
