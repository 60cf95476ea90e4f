#include "records/recording.hpp"

#include <algorithm>
#include <cstring>

namespace cairn::tool {
namespace {

constexpr FileKind kRecording{"CAIRNREC", "recording", 1};

constexpr std::size_t kBodyBytes = sizeof(BodyState);
static_assert(kBodyBytes == 13 * sizeof(double));

struct FrameHead {
    std::uint64_t hash = 0;
    std::uint64_t bodies = 0;
};

/// How many frames a block holds, except that the last may have fewer. This is part of the file format.
std::size_t frames_per_block(const RunInfo& info) {
    return std::clamp<std::size_t>((1 << 16) / std::max<std::size_t>(info.scene.bodies.size(), 1), 1, 1024);
}

/// Calls visit(offset in the block, byte, previous) for each byte of the frames' bodies. `previous` is the same byte in
/// the last frame that has bodies, or 0 in the first. The block stores byte XOR previous, ordered by the offset within
/// BodyState, then by body, then by frame. So bytes that seldom change become long runs of zeros, which compress well.
template <class Visit>
void for_each_byte(std::vector<Frame>& frames, const Visit& visit) {
    std::vector<unsigned char*> kept;
    std::size_t bodies = 0;
    for (Frame& frame : frames) {
        if (frame.bodies.empty()) continue;
        kept.push_back(reinterpret_cast<unsigned char*>(frame.bodies.data()));
        bodies = frame.bodies.size();
    }
    for (std::size_t body = 0; body < bodies; ++body) {
        for (std::size_t place = 0; place < kBodyBytes; ++place) {
            std::size_t stored = (place * bodies + body) * kept.size();
            unsigned char before = 0;
            for (unsigned char* frame : kept) {
                unsigned char& byte = frame[body * kBodyBytes + place];
                visit(stored++, byte, before);
                before = byte;
            }
        }
    }
}

}  // namespace

bool is_recording(const std::filesystem::path& path) {
    return file_starts_with(path, kRecording.magic);
}

RecordingWriter::RecordingWriter(std::ostream& out, const RunInfo& info)
    : file_(out, kRecording), frames_per_block_(frames_per_block(info)) {
    write_run_info(file_, info);
}

void RecordingWriter::add(Frame frame) {
    frames_.push_back(std::move(frame));
    if (frames_.size() == frames_per_block_) write_frames();
}

void RecordingWriter::finish() {
    if (!frames_.empty()) write_frames();
    file_.finish();
}

void RecordingWriter::write_frames() {
    const std::uint64_t count = frames_.size();
    std::string block(reinterpret_cast<const char*>(&count), sizeof count);
    std::size_t bodies = 0;
    for (const Frame& frame : frames_) {
        const FrameHead head{frame.hash, frame.bodies.size()};
        block.append(reinterpret_cast<const char*>(&head), sizeof head);
        bodies += frame.bodies.size();
    }
    const std::size_t start = block.size();
    block.resize(start + bodies * kBodyBytes);
    for_each_byte(frames_, [&](std::size_t stored, unsigned char byte, unsigned char before) {
        block[start + stored] = static_cast<char>(byte ^ before);
    });
    file_.add(block);
    frames_.clear();
}

Recording::Recording(const std::filesystem::path& path)
    : file_(path, kRecording), info_(read_run_info(file_, path)), frames_per_block_(frames_per_block(info_)) {
    file_.require(file_.size() > RunInfo::kBlocks);
    load(file_.size() - RunInfo::kBlocks - 1);
    last_step_ = frames_.back().step;
}

const Frame& Recording::frame(std::int64_t step) {
    const auto index = static_cast<std::size_t>(step - first_step());
    if (loaded_ != index / frames_per_block_) load(index / frames_per_block_);
    file_.require(index % frames_per_block_ < frames_.size());
    return frames_[index % frames_per_block_];
}

void Recording::load(std::size_t block) {
    loaded_.reset();
    const std::string bytes = file_.read(RunInfo::kBlocks + block);
    std::string_view rest = bytes;
    const auto take = [&](auto& value) {
        file_.require(rest.size() >= sizeof value);
        std::memcpy(&value, rest.data(), sizeof value);
        rest.remove_prefix(sizeof value);
    };
    std::uint64_t count = 0;
    take(count);
    file_.require(count >= 1 && count <= frames_per_block_);
    frames_.clear();
    std::size_t bodies = 0;
    for (std::size_t index = 0; index < count; ++index) {
        FrameHead head;
        take(head);
        file_.require(head.bodies == 0 || head.bodies == info_.scene.bodies.size());
        const auto step = first_step() + static_cast<std::int64_t>(block * frames_per_block_ + index);
        frames_.push_back({step, head.hash, std::vector<BodyState>(head.bodies)});
        bodies += head.bodies;
    }
    file_.require(rest.size() == bodies * kBodyBytes);
    for_each_byte(frames_, [&](std::size_t stored, unsigned char& byte, unsigned char before) {
        byte = static_cast<unsigned char>(rest[stored]) ^ before;
    });
    loaded_ = block;
}

}  // namespace cairn::tool
