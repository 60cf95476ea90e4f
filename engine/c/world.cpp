#include "calls.hpp"

using namespace cairn;
using namespace cairn::c;

namespace {

class CallbackScheduler final : public Scheduler {
public:
    explicit CallbackScheduler(const cairn_world_def& def)
        : run_(def.scheduler), data_(def.scheduler_data), threads_(def.threads > 0 ? def.threads : usable_cores()) {}

    [[nodiscard]] int thread_count() const override { return threads_; }

    void run(int count, const std::function<void(int)>& task) override {
        const std::function<void(int)>* pointer = &task;
        const auto run_task = [](void* data, int32_t index) { (**static_cast<decltype(pointer)*>(data))(index); };
        run_(data_, count, run_task, &pointer);
    }

private:
    cairn_run_callback run_;
    void* data_;
    int threads_;
};

/// The hook must not throw, so the line gets its closing zero on the stack.
auto log_hook(cairn_log_callback log, void* data) {
    return [=](LogLevel level, std::string_view line) {
        std::array<char, 1024> text{};
        line.copy(text.data(), text.size() - 1);
        log(data, to_c<cairn_log_level>(level), text.data());
    };
}

cairn_world* new_world(const cairn_world_def* given) {
    auto def = read_or_default<WorldDef>("def", given);
    const cairn_world_def c = given != nullptr ? completed<WorldDef>(given) : defaults<WorldDef>();
    std::unique_ptr<Scheduler> scheduler;
    if (c.scheduler != nullptr) scheduler = std::make_unique<CallbackScheduler>(c);
    def.scheduler = scheduler.get();
    if (c.log != nullptr) def.log = log_hook(c.log, c.log_data);
    return new cairn_world{std::move(scheduler), World(def)};
}

}  // namespace

cairn_result cairn_settings_init(cairn_settings* settings, size_t size) {
    return init<Settings>(settings, size);
}

cairn_result cairn_world_def_init(cairn_world_def* def, size_t size) {
    return init<WorldDef>(def, size);
}

cairn_result cairn_world_create(const cairn_world_def* def, cairn_world** world) {
    return give_owned("world", world, [&] { return new_world(def); });
}

void cairn_world_destroy(cairn_world* world) {
    delete world;
}

cairn_result cairn_world_step(cairn_world* world, double time_step) {
    return guarded([&] { of(world).step(time_step); });
}

cairn_result cairn_world_start_step(cairn_world* world, double time_step) {
    return guarded([&] { of(world).start_step(time_step); });
}

cairn_result cairn_world_wait(cairn_world* world) {
    return guarded([&] { of(world).wait(); });
}

cairn_result cairn_world_settings(const cairn_world* world, cairn_settings* settings) {
    return give("settings", settings, [&] { return of(world).settings(); });
}

cairn_result cairn_world_set_settings(cairn_world* world, const cairn_settings* settings) {
    return guarded([&] { of(world).set_settings(read<Settings>("settings", settings)); });
}

cairn_result cairn_world_set_memory_limit(cairn_world* world, size_t bytes) {
    return guarded([&] { of(world).set_memory_limit(bytes); });
}

cairn_result cairn_world_device(const cairn_world* world, cairn_device_kind* device) {
    return give("device", device, [&] { return of(world).device(); });
}

cairn_result cairn_world_gpu(const cairn_world* world, int32_t* gpu) {
    return give("gpu", gpu, [&] { return of(world).gpu(); });
}

cairn_result cairn_world_precision(const cairn_world* world, cairn_precision* precision) {
    return give("precision", precision, [&] { return of(world).precision(); });
}

cairn_result cairn_world_statistics(const cairn_world* world, const cairn_statistics** statistics) {
    return give_owned("statistics", statistics, [&] { return allocated<cairn_statistics>(of(world).statistics()); });
}

cairn_result cairn_find_devices(int32_t gpu, const cairn_device_report** report) {
    return give_owned("report", report, [&] { return allocated<cairn_device_report>(find_devices(gpu)); });
}

cairn_result cairn_usable_cores(int32_t* cores) {
    return give("cores", cores, usable_cores);
}
