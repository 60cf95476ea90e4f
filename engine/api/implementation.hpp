#pragma once

#include <atomic>
#include <future>
#include <mutex>

#include "api/batch_records.hpp"
#include "api/transaction.hpp"
#include "checks/checks.hpp"
#include "compute/arrays.hpp"
#include "compute/float_mode.hpp"
#include "world/simulation.hpp"

namespace cairn {

/// Checks a world's calls, keeps its records, and tells its Simulation.
struct World::Implementation : Records {
    Implementation(const WorldDef& def, const TestModes& modes);
    Implementation(const Implementation&) = delete;
    Implementation& operator=(const Implementation&) = delete;
    ~Implementation();

    /// For the few calls that need not wait for a step. Refuses a world that has been moved from.
    static Implementation& of(const std::unique_ptr<Implementation>& self);

    /// Calls work(*this) in the standard floating-point mode, and reports a lack of memory as an Error.
    template <class Work>
    decltype(auto) guarded(const Work& work) {
        const StandardFloatMode mode;
        try {
            return work(*this);
        } catch (const std::bad_alloc&) {
            out_of_memory();
        }
    }

    [[nodiscard]] bool is_settled() const { return !stepping && deferred == nullptr; }
    /// Finishes a step that is under way, and any deferred work.
    void settle() {
        if (stepping) finish_step();
        if (deferred != nullptr) (this->*deferred)();
    }

    /// Any threads may call this at once, and use the result, until the next World::call or Transaction.
    const Queries& queries();

    /// For work that can't be given up, such as the events of a step that has been taken. If there is no memory for it
    /// now, it is deferred, and the next call does it first. The work clears `deferred` once it is done.
    void do_when_possible(void (Implementation::*work)());

    // In shapes.cpp.
    int add_shape(ShapeRecord record);
    void count_user(int shape, int change);
    void set_heights(int shape, const HeightPatch& patch);

    // In bodies.cpp.
    void check_body(const BodyDef& def) const;
    int add_body(const BodyDef& def);
    void define_body(int body, const BodyDef& def, bool is_new);
    void redefine_body(int body, BodyDef def);
    void remove_body(int body);
    [[nodiscard]] BodyDef definition(int body) const;
    /// Of its shape's frame.
    [[nodiscard]] Transform<double> pose_of(int body) const;

    // In body_motion.cpp. These poses are those of the shape's frame too.
    [[nodiscard]] std::optional<Transform<double>> target_of(int body) const;
    void set_target(int body, const Transform<double>& target) const;
    /// If the body has a target, it stops at the next step instead.
    void cancel_target(int body) const;

    // In joints.cpp.
    void attach(int joint);
    /// Undoes `attach`. Call it after the joints' slots have been undone.
    void detach_undone() noexcept;
    void send_joint(int joint, JointChange change) const;
    void send_new_joint(int joint) const;
    void send_drive(int joint, int coordinate, bool sets_goal) const;
    void remove_joint(int joint);
    template <class Part>
    void retune(JointId handle, Axis axis, Part Freedom::*part, const Part& value);

    // In vehicles.cpp.
    /// Completes a state as the Simulation gives it.
    void place_in_world(int joint, VehicleState& state) const;

    // In events.cpp.
    void read_step_report();
    void log_step() const;
    void act_on_events();
    void freeze(int body);

    // In batch.cpp.
    void finish_building_world();
    void remove_abandoned_bodies();
    void reset_built_worlds(std::span<const int> worlds);
    /// Gives a slot this joint, with no forces and no history, even if the slot's own has been removed.
    void replace_joint(int joint, const JointRecord& record);

    // In batch_arrays.cpp.
    const BatchTables& batch_tables();
    /// Thaws a world's frozen bodies and brings back its joints, with what arrays gave them.
    void mend_world(int world);
    /// Brings a joint's record up to date with what arrays have set on the device.
    void fetch_drives(int joint, JointRecord& record) const;
    /// The mass that an array gave a dynamic body, or else that of its record.
    [[nodiscard]] double present_mass(int body) const;

    // In batch_copies.cpp.
    /// Replaces all the batch's worlds. `records` must hold those that are not to be copies of the original.
    void place_copies(Records records, std::span<const SavedWorld> worlds);
    void reset_copies(std::span<const int> worlds);

    // In snapshots.cpp.
    /// If it throws, nothing has changed. Every world of the state gets the gravity of `records`.
    void replace_state(Records records, const SavedState& state);
    void restore(Records records, const SavedState& state);

    void finish_step();
    void send_settings() const;
    /// After the device has run out of memory, drops the empty slots at the end that were never sent to it. So a user
    /// who removes what did not fit can step again.
    void drop_unsent();
    /// Refuses what can't be done while a world of a batch is being built.
    void require_built(std::string_view what) const;
    /// Refuses a call that a batch does not allow.
    void require_no_batch(std::string_view what) const;
    void log(LogLevel level, const std::string& message) const;
    [[noreturn]] void out_of_memory() const;

    std::shared_ptr<Device> device;  // snapshots keep it alive
    std::unique_ptr<Simulation> simulation;
    Precision precision;
    std::function<void(LogLevel, std::string_view)> log_hook;
    std::optional<BatchRecords> batch;
    std::vector<int> bodies_with_new_joints;  // in this transaction
    Events events;
    DeviceArray<PackedRay> rays{*device};
    DeviceArray<PackedHit> hits{*device};
    bool stepping = false, regrew = false, in_transaction = false;
    std::future<void> cpu_step;
    std::exception_ptr step_failure;  // caught in the noexcept contains(), and rethrown by the next call
    void (Implementation::*deferred)() = nullptr;
    std::mutex readers;  // held by whatever may fill a host's copy while other threads read or query
    std::atomic<const Queries*> ready_queries = nullptr;
};

/// Each public call goes through this, `edit` or `read`, but for the queries. Its work gets the implementation, with no
/// step under way.
template <class Work>
decltype(auto) World::call(const Work& work) const {
    return Implementation::of(self_).guarded([&](Implementation& self) -> decltype(auto) {
        // The work may make queries before it changes anything, so they are outdated after it too.
        const auto outdate = [](Implementation* world) {
            world->ready_queries.store(nullptr, std::memory_order_relaxed);
        };
        const std::unique_ptr<Implementation, decltype(outdate)> at_end(&self, outdate);
        outdate(&self);
        self.settle();
        return work(self);
    });
}

/// For work that sends the device no edit. Any threads may do that at once, beside queries.
template <class Work>
decltype(auto) World::read(const Work& work) const {
    return Implementation::of(self_).guarded([&](Implementation& self) -> decltype(auto) {
        const std::scoped_lock lock(self.readers);
        self.settle();
        return work(self);
    });
}

/// The same, but work that throws is undone. The error is made first, so its sizes say how far the work had got.
template <class Work>
decltype(auto) World::edit(const Work& work) {
    const Transaction transaction(*this);
    return self_->guarded(work);
}

/// Refuses a span that is not as long as the span of bodies that it goes with.
void check_sizes(std::string_view field, std::size_t size, std::size_t expected);

template <class T>
void check_span(std::string_view field, DeviceSpan<T> span, std::size_t most) {
    if (span.size > most)
        check::refuse(field,
                      "has " + std::to_string(span.size) + " entries, but may have at most " + std::to_string(most));
    if (span.size > 0 && span.data == nullptr) check::refuse(field, "is null");
}

/// An error gives the item's index in `list`, unless there is only one item.
template <class Check>
void check_each(std::string_view list, std::size_t count, const Check& check) {
    if (count == 1) check(0);
    for (std::size_t i = 0; i < count && count > 1; ++i) check::item(list, i, [&] { check(i); });
}

/// Checks every item against the world as it was, and then applies each.
template <class Check, class Apply>
void check_then_apply(std::string_view list, std::size_t count, const Check& check, const Apply& apply) {
    check_each(list, count, check);
    for (std::size_t i = 0; i < count; ++i) apply(i);
}

/// The axis times the angle, the shorter way round.
inline Vector3<double> rotation_vector_of(const Quaternion<double>& q) {
    const double sine = length(q.xyz());
    return sine == 0 ? Vector3<double>{} : q.xyz() * (wrap_angle(2 * arctangent(sine, q.w)) / sine);
}

inline Transform<double> checked_pose(const Pose& pose, std::string_view rotation = "rotation",
                                      std::string_view position = "position") {
    return {check::rotation(rotation, pose.rotation), check::vector(position, pose.position)};
}

}  // namespace cairn
