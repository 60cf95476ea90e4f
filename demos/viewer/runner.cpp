#include "viewer/runner.hpp"

#include <algorithm>
#include <cairn/error.hpp>
#include <utility>

namespace cairn::viewer {
namespace {

/// Time lost beyond this is not made up.
constexpr std::chrono::milliseconds kLongestLag{50};

}  // namespace

Runner::Runner(std::unique_ptr<Session> session, const Display& display, bool paused) {
    playback_.session = std::move(session);
    playback_.paused = paused;
    controls_.display = display;
    publish(controls_);
    thread_ = std::thread([this] { run(); });
}

Runner::~Runner() {
    {
        const std::lock_guard lock(mutex_);
        stopping_ = true;
    }
    changed_.notify_one();
    thread_.join();
}

void Runner::post(Task task, std::string_view kind) {
    const std::lock_guard lock(mutex_);
    if (!kind.empty() && !tasks_.empty() && tasks_.back().kind == kind) tasks_.pop_back();
    tasks_.push_back({std::move(task), kind});
    news_.busy = true;
    changed_.notify_one();
}

void Runner::set_controls(const Controls& controls) {
    bool needs_frame = false;
    {
        const std::lock_guard lock(mutex_);
        needs_frame = controls.display != controls_.display;
        controls_ = controls;
    }
    if (needs_frame) post([](Playback& /*playback*/) {});
}

News Runner::news() {
    const std::lock_guard lock(mutex_);
    return {news_.frame, std::exchange(news_.notice, {}), std::exchange(news_.to_frame, {}), news_.busy};
}

void Runner::run() {
    Clock::time_point due = Clock::now();
    const auto has_work = [&] { return stopping_ || !tasks_.empty(); };
    while (true) {
        std::unique_lock lock(mutex_);
        if (playback_.paused) {
            changed_.wait(lock, has_work);
            due = Clock::now();
        } else {
            changed_.wait_until(lock, due, has_work);
        }
        const std::deque<Posted> tasks = std::exchange(tasks_, {});
        const Controls controls = controls_;
        const bool stopping = stopping_;
        lock.unlock();

        // A file that was asked for just before the window closed is still saved.
        for (const Posted& posted : tasks) attempt(posted.task);
        if (stopping) return;
        if (!playback_.paused && Clock::now() >= due) {
            playback_.paused = !attempt([&](Playback& playback) { playback.session->step(controls.stick); });
            const std::chrono::duration<double> period(playback_.session->time_step() / controls.speed);
            due = std::max(due + std::chrono::duration_cast<Clock::duration>(period), Clock::now() - kLongestLag);
        }
        publish(controls);
    }
}

bool Runner::attempt(const Task& task) {
    try {
        task(playback_);
        return true;
    } catch (const std::bad_alloc&) {
        playback_.notice = "Out of memory; try a smaller scene.";
    } catch (const std::exception& error) {
        playback_.notice = error.what();
    }
    return false;
}

void Runner::publish(const Controls& controls) {
    std::shared_ptr<Frame> frame;
    if (attempt(
            [&](Playback& playback) { frame = std::make_shared<Frame>(playback.session->frame(controls.display)); })) {
        frame->paused = playback_.paused;
        frame->made = Clock::now();
        frame->seconds_to_next = std::max(frame->time_step / controls.speed, frame->step_milliseconds / 1000);
    } else if (!news_.frame) {
        throw Error(Error::Kind::Device, playback_.notice);
    }
    const std::lock_guard lock(mutex_);
    if (frame) news_.frame = std::move(frame);
    if (!playback_.notice.empty()) news_.notice = std::exchange(playback_.notice, {});
    if (playback_.to_frame) news_.to_frame = std::exchange(playback_.to_frame, {});
    news_.busy = !tasks_.empty();
}

}  // namespace cairn::viewer
