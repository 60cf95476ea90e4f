// A run, step by step: the hash after every step, and the bodies after some or all of them.
#pragma once

#include <optional>

#include "records/run_info.hpp"

namespace cairn::tool {

struct Frame {
    std::int64_t step = 0;  ///< How many steps had been taken.
    std::uint64_t hash = 0;
    std::vector<BodyState> bodies;  ///< All of the scene's, or none if this step's were not kept.
};

/// Decides by the file's first bytes, not by its name.
[[nodiscard]] bool is_recording(const std::filesystem::path& path);

/// Writes frames a block at a time. It buffers a few megabytes of them at most, or one frame if that is more.
class RecordingWriter {
public:
    RecordingWriter(std::ostream& out, const RunInfo& info);

    /// Call it once for each step, starting with `info.step`.
    void add(Frame frame);
    void finish();

private:
    void write_frames();

    BlockWriter file_;
    std::size_t frames_per_block_;
    std::vector<Frame> frames_;
};

/// Reads frames in any order, and holds one block of them.
class Recording {
public:
    explicit Recording(const std::filesystem::path& path);

    [[nodiscard]] const RunInfo& info() const { return info_; }
    [[nodiscard]] std::int64_t first_step() const { return info_.step; }
    [[nodiscard]] std::int64_t last_step() const { return last_step_; }
    /// The step must be in that range. The frame is valid until the next call.
    [[nodiscard]] const Frame& frame(std::int64_t step);

private:
    void load(std::size_t block);

    BlockReader file_;
    RunInfo info_;
    std::size_t frames_per_block_;
    std::int64_t last_step_ = 0;
    std::optional<std::size_t> loaded_;
    std::vector<Frame> frames_;
};

}  // namespace cairn::tool
