// The states of bodies as CSV. Numbers read back to the same bits, and ignore the locale.
#pragma once

#include <cairn/body.hpp>
#include <cairn/scene.hpp>
#include <cstdint>
#include <ostream>
#include <span>

namespace cairn {

/// Writes a header, then a row for each state.
void write_states(std::ostream& out, std::span<const BodyState> states);

/// Starts a table of many steps, with the columns that `cairn export` writes.
void write_trajectory_header(std::ostream& out);

/// Adds a row to that table for each state. The states are in the order of the scene's bodies, which give the rows
/// their names; any beyond those have none. The time is `step` times the scene's time step.
void write_trajectory_rows(std::ostream& out, const Scene& scene, std::int64_t step, std::span<const BodyState> states);

}  // namespace cairn
