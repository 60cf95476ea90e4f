#include "api/transaction.hpp"

#include <exception>

#include "api/implementation.hpp"

namespace cairn {

Transaction::Transaction(World& world) : world_(World::Implementation::of(world.self_)) {
    if (!world_.is_settled()) world.call([](const World::Implementation& /*self*/) {});
    begin();
}

Transaction::Transaction(World::Implementation& world) : world_(world) {
    begin();
}

Transaction::~Transaction() {
    world_.ready_queries.store(nullptr, std::memory_order_relaxed);
    if (!is_outermost_) return;
    world_.in_transaction = false;
    std::uncaught_exceptions() > exceptions_ ? undo() : keep();
}

void Transaction::begin() noexcept {
    is_outermost_ = !std::exchange(world_.in_transaction, true);
    if (!is_outermost_) return;
    exceptions_ = std::uncaught_exceptions();
    settings_ = world_.settings;
    world_.simulation->begin_edits();
}

void Transaction::keep() noexcept {
    world_.for_each_slots([](auto& slots) { slots.keep(); });
    world_.bodies_with_new_joints.clear();
    world_.simulation->keep_edits({world_.bodies.size(), world_.joints.size()});
}

void Transaction::undo() noexcept {
    world_.for_each_slots([](auto& slots) { slots.undo(); });
    world_.detach_undone();
    world_.settings = settings_;
    if (world_.batch) world_.batch->forget_shapes_not_in(world_.shapes);
    world_.simulation->undo_edits();
}

}  // namespace cairn
