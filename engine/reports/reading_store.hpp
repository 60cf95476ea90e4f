#pragma once

#include <vector>

#include "compute/arrays.hpp"
#include "reports/readings.hpp"

namespace cairn {

/// Takes readings, and keeps them until the state changes. No edit may be waiting.
template <class Real>
class ReadingStore {
public:
    ReadingStore(Device& device, const StepView<Real>& view)
        : device_(device),
          view_(view),
          read_{device, view},
          poses_(device),
          host_poses_(device),
          joints_(device),
          contacts_(device),
          count_(device),
          sums_(device) {}

    void state_changed() {
        poses_read_ = poses_fetched_ = false;
        joint_pages_.clear();
        activities_.clear();
    }

    const RenderPose* device_poses(int bodies) {
        if (!poses_read_) read_.poses(bodies, poses_.reserve(bodies));
        poses_read_ = true;
        return poses_.data();
    }

    const RenderPose* poses(int bodies) {
        if (!poses_fetched_) host_poses_.download(device_poses(bodies), bodies);
        poses_fetched_ = true;
        return host_poses_.data();
    }

    const std::array<float, 6>* device_velocities(int bodies) {
        read_.velocities(bodies, velocities_.reserve(bodies));
        return velocities_.data();
    }

    const JointReading& joint(int joint, int count) {
        joint_pages_.resize(divide_up(count, kJointsPerPage));
        std::vector<JointReading>& page = joint_pages_[joint / kJointsPerPage];
        if (page.empty()) {
            const int first = joint / kJointsPerPage * kJointsPerPage;
            const int size = std::min(kJointsPerPage, count - first);
            read_.joints({first, first + size}, joints_.reserve(size));
            page = device_.download(joints_.data(), size);
        }
        return page[joint % kJointsPerPage];
    }

    struct BodyReading {
        Rest rest;
        int island;
    };

    BodyReading body(int body, int bodies) {
        if (activities_.empty()) {
            const std::vector<Rest> rests = device_.download(view_.bodies.rest, bodies);
            const std::vector<int> islands = device_.download(view_.islands.last_island, bodies);
            const std::vector<int> shelved = device_.download(view_.islands.shelved, bodies);
            activities_.reserve(bodies);
            for (int i = 0; i < bodies; ++i)
                activities_.push_back({rests[i], shelved[i] != 0 ? shelved[i] - 1 : islands[i]});
        }
        return activities_[body];
    }

    std::vector<ContactReading> contacts(int body, const std::optional<StepView<Real>>& shelf) {
        for (int room = std::max(contacts_.capacity(), kFewContacts);;) {
            device_.backend().fill(count_.reserve(1), 0, sizeof(int));
            read_.contacts(body, contacts_.reserve(room), room, count_.data());
            if (shelf) Readings<Real>{device_, *shelf}.contacts(body, contacts_.data(), room, count_.data());
            const int count = device_.download(count_.data(), 1)[0];
            if (count <= room) return device_.download(contacts_.data(), count);
            room = count;
        }
    }

    std::vector<Bits64> hashes(int worlds) {
        device_.backend().fill(sums_.reserve(worlds), 0, worlds * sizeof(Bits64));
        read_.hash(sums_.data());
        return device_.download(sums_.data(), worlds);
    }

private:
    static constexpr int kJointsPerPage = 512;
    static constexpr int kFewContacts = 64;

    Device& device_;
    const StepView<Real>& view_;
    Readings<Real> read_;
    DeviceArray<RenderPose> poses_;
    HostArray<RenderPose> host_poses_;
    bool poses_read_ = false, poses_fetched_ = false;
    DeviceArray<std::array<float, 6>> velocities_{device_};
    DeviceArray<JointReading> joints_;
    std::vector<std::vector<JointReading>> joint_pages_;
    std::vector<BodyReading> activities_;
    DeviceArray<ContactReading> contacts_;
    DeviceArray<int> count_;
    DeviceArray<Bits64> sums_;
};

}  // namespace cairn
