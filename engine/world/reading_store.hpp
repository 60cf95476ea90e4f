#pragma once

#include <optional>
#include <vector>

#include "compute/arrays.hpp"
#include "reports/readings.hpp"
#include "world/columns.hpp"

namespace cairn {

/// Reads poses, joints, contacts and hashes from the device, and caches some of them until the state changes. Every
/// queued edit must have been sent first.
template <class Real>
class ReadingStore final : public Store {
public:
    explicit ReadingStore(const WorldContext<Real>& world) : Store(world.storage), world_(world) {}

    void state_changed() {
        poses_read_ = poses_fetched_ = false;
        joint_pages_.clear();
        bodies_.clear();
    }

    void stepped() override { state_changed(); }
    void restored() override { state_changed(); }

    const RenderPose* device_poses() {
        const int bodies = world_.settings.bodies;
        if (!poses_read_) read().poses(bodies, poses_.reserve(bodies));
        poses_read_ = true;
        return poses_.data();
    }

    const RenderPose* poses() {
        if (!poses_fetched_) host_poses_.download(device_poses(), world_.settings.bodies);
        poses_fetched_ = true;
        return host_poses_.data();
    }

    const std::array<float, 6>* device_velocities() {
        const int bodies = world_.settings.bodies;
        read().velocities(bodies, velocities_.reserve(bodies));
        return velocities_.data();
    }

    const JointReading& joint(int joint) {
        const int count = world_.settings.joints;
        joint_pages_.resize(divide_up(count, kJointsPerPage));
        std::vector<JointReading>& page = joint_pages_[joint / kJointsPerPage];
        if (page.empty()) {
            const int first = joint / kJointsPerPage * kJointsPerPage;
            const int size = std::min(kJointsPerPage, count - first);
            read().joints({first, first + size}, joints_.reserve(size));
            page = device_.download(joints_.data(), size);
        }
        return page[joint % kJointsPerPage];
    }

    struct BodyReading {
        bool is_asleep;
        int tier, island;
        Real displaced_mass;
    };

    BodyReading body(int body) {
        if (bodies_.empty()) {
            const WorldColumns<Real>& c = world_.columns;
            const int count = world_.settings.bodies;
            const std::vector<SleepState> sleep = device_.download(c.bodies.sleep, count);
            const std::vector<SubstepHistory> substeps = device_.download(c.bodies.substeps, count);
            const std::vector<int> islands = device_.download(c.last_island, count);
            const std::vector<int> marks = device_.download(c.set_aside.mark, count);
            const std::vector<Immersion<Real>> immersions =
                device_.download(c.bodies.immersion, world_.settings.uses(kFluids) ? count : 0);
            bodies_.reserve(count);
            for (int i = 0; i < count; ++i)
                bodies_.push_back({sleep[i].status == kAsleep, substeps[i].tier,
                                   marks[i] != 0 ? marks[i] - 1 : islands[i],
                                   immersions.empty() ? 0 : immersions[i].displaced_mass});
        }
        return bodies_[body];
    }

    std::vector<ContactReading> contacts(int body, const std::optional<ConstPairList<Real>>& sleeping) {
        for (int capacity = std::max(contacts_.capacity(), kFewContacts);;) {
            device_.backend().fill(count_.reserve(1), 0, sizeof(int));
            Readings<Real> from = read();
            from.contacts(body, contacts_.reserve(capacity), capacity, count_.data());
            if (sleeping) {
                from.view.contacts = *sleeping;
                from.contacts(body, contacts_.data(), capacity, count_.data());
            }
            const int count = device_.download(count_.data(), 1)[0];
            if (count <= capacity) return device_.download(contacts_.data(), count);
            capacity = count;
        }
    }

    /// For each world. The old list must hold every pair.
    std::vector<Bits64> hashes(std::span<const HashedColumn> other_columns) {
        const int worlds = world_.settings.worlds;
        device_.backend().fill(sums_.reserve(worlds), 0, worlds * sizeof(Bits64));
        hash_state(device_, view(), sums_.data());
        for (const HashedColumn& column : other_columns) hash_column(device_, view(), column, sums_.data());
        return device_.download(sums_.data(), worlds);
    }

    [[nodiscard]] StateView<Real> view() const {
        const WorldColumns<Real>& c = world_.columns;
        return {c.settings,          world_.storage.capacities(), c.gravity, c.shapes, read_only(c.bodies),
                read_only(c.joints), read_only(c.old_list)};
    }

private:
    static constexpr int kJointsPerPage = 512;
    static constexpr int kFewContacts = 64;

    [[nodiscard]] Readings<Real> read() const { return {device_, view()}; }

    WorldContext<Real> world_;
    Device& device_ = world_.device;
    DeviceArray<RenderPose> poses_{device_};
    HostArray<RenderPose> host_poses_{device_};
    bool poses_read_ = false, poses_fetched_ = false;
    DeviceArray<std::array<float, 6>> velocities_{device_};
    DeviceArray<JointReading> joints_{device_};
    std::vector<std::vector<JointReading>> joint_pages_;
    std::vector<BodyReading> bodies_;
    DeviceArray<ContactReading> contacts_{device_};
    DeviceArray<int> count_{device_};
    DeviceArray<Bits64> sums_{device_};
};

}  // namespace cairn
