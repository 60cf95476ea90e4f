#pragma once

#include <cairn/world.hpp>

namespace cairn {

/// The edits that are made to a world while one of these lives are undone if an exception ends its life. One within
/// another leaves that to the outer one. No step, and no read that sends the edits, may be made meanwhile.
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
