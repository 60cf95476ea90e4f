#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>

#include "viewer/session.hpp"

namespace cairn::viewer {

inline constexpr double kSlowest = 1.0 / 64, kFastest = 4;

/// What the window sets, and the runner follows.
struct Controls {
    Display display;
    double speed = 1;  ///< Simulated seconds in a real one.
    scenes::Stick stick;
};

/// What a task may change.
struct Playback {
    std::unique_ptr<Session> session;
    bool paused = false;
    std::string notice;  ///< The last error, or where a file went.
    std::optional<Extent> to_frame;
};

/// What has come from the runner. Each part but the frame comes once.
struct News {
    std::shared_ptr<const Frame> frame;
    std::optional<std::string> notice;
    std::optional<Extent> to_frame;
    bool busy = false;  ///< Tasks are waiting or running.
};

/// Steps a session on a thread of its own, in time with the clock. Where steps take too long, the scene runs in slow
/// motion. No call waits for a step.
class Runner {
public:
    using Task = std::function<void(Playback&)>;

    Runner(std::unique_ptr<Session> session, const Display& display, bool paused);
    Runner(const Runner&) = delete;
    Runner& operator=(const Runner&) = delete;
    ~Runner();

    /// Tasks run in order, between steps. What one throws becomes the notice. Of tasks in a row that have the same
    /// `kind`, only the last need run.
    void post(Task task, std::string_view kind = {});
    void set_controls(const Controls& controls);
    [[nodiscard]] News news();

private:
    struct Posted {
        Task task;
        std::string_view kind;
    };

    void run();
    /// Returns whether the work went well.
    bool attempt(const Task& task);
    void publish(const Controls& controls);

    Playback playback_;

    std::mutex mutex_;  ///< Guards the members from here to the thread.
    std::condition_variable changed_;
    std::deque<Posted> tasks_;
    Controls controls_;
    News news_;
    bool stopping_ = false;

    std::thread thread_;
};

}  // namespace cairn::viewer
