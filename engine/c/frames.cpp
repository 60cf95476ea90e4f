#include "calls.hpp"

using namespace cairn;
using namespace cairn::c;

struct cairn_fixed_step : FixedStep {
    using FixedStep::FixedStep;
};

namespace {

FixedStep::Callback step_hook(cairn_step_callback callback, void* data) {
    if (callback == nullptr) return {};
    return [=](double time_step) { callback(data, time_step); };
}

}  // namespace

cairn_result cairn_fixed_step_def_init(cairn_fixed_step_def* def, size_t size) {
    return init<FixedStepDef>(def, size);
}

cairn_result cairn_debug_view_init(cairn_debug_view* view, size_t size) {
    return init<DebugView>(view, size);
}

cairn_result cairn_world_poses(const cairn_world* world, const cairn_render_pose** poses, size_t* count) {
    return give_view("poses", poses, count, [&] { return of(world).poses(); });
}

cairn_result cairn_fixed_step_create(const cairn_fixed_step_def* def, cairn_fixed_step** loop) {
    return give_owned("loop", loop, [&] { return new cairn_fixed_step(read_or_default<FixedStepDef>("def", def)); });
}

void cairn_fixed_step_destroy(cairn_fixed_step* loop) {
    delete loop;
}

cairn_result cairn_fixed_step_advance(cairn_fixed_step* loop, cairn_world* world, double elapsed,
                                      cairn_step_callback before_step, cairn_step_callback after_step, void* data,
                                      int32_t* steps) {
    return give("steps", steps, [&] {
        return required("loop", loop)
            .advance(of(world), elapsed, step_hook(before_step, data), step_hook(after_step, data));
    });
}

cairn_result cairn_fixed_step_poses(cairn_fixed_step* loop, const cairn_world* world, const cairn_render_pose** poses,
                                    size_t* count) {
    return give_view("poses", poses, count, [&] { return required("loop", loop).poses(of(world)); });
}

cairn_result cairn_fixed_step_blend(const cairn_fixed_step* loop, double* blend) {
    return give("blend", blend, [&] { return required("loop", loop).blend(); });
}

cairn_result cairn_debug_lines(const cairn_world* world, const cairn_debug_view* view, cairn_debug_line* lines,
                               size_t capacity, size_t* count) {
    return give_list("lines", lines, capacity, count,
                     [&] { return debug_lines(of(world), read_or_default<DebugView>("view", view)); });
}
