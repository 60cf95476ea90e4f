#pragma once

#include <cstddef>
#include <memory>

namespace cairn {

/// A world's whole state, kept in the memory of its device. Saving into it again reuses that memory.
class Snapshot {
public:
    Snapshot();
    Snapshot(Snapshot&& other) noexcept;
    Snapshot& operator=(Snapshot&& other) noexcept;
    ~Snapshot();

    [[nodiscard]] bool empty() const noexcept;
    /// How much device memory it holds.
    [[nodiscard]] std::size_t memory_bytes() const noexcept;

private:
    friend class World;
    struct Contents;

    std::unique_ptr<Contents> contents_;
};

}  // namespace cairn
