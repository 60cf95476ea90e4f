#pragma once

#include <cairn/world.hpp>

namespace cairn {

/// A scope whose edits to a world are undone if an exception leaves it. A nested Transaction leaves that to the
/// outermost. No step, and no read that sends the queued edits to the device, may be made within it.
class Transaction {
public:
    /// It first waits for a step that is under way.
    explicit Transaction(World& world);
    explicit Transaction(World::Implementation& world);
    Transaction(const Transaction&) = delete;
    Transaction& operator=(const Transaction&) = delete;
    ~Transaction();

private:
    void begin() noexcept;
    void keep() noexcept;
    void undo() noexcept;

    World::Implementation& world_;
    Settings settings_;
    int exceptions_ = 0;
    bool is_outermost_ = false;
};

}  // namespace cairn
