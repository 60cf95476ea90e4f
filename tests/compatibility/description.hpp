// What the public interface shows of a world, as text. A release writes these lines of the worlds that it saves, and
// later versions must write them of the worlds that they restore. So the lines must not change: to cover something new,
// add a function and a section.
#pragma once

#include <cairn/world.hpp>
#include <string>
#include <vector>

namespace cairn::test {

using Lines = std::vector<std::string>;

/// The settings, and every shape, body, joint and contact.
Lines describe_contents(World& world);
/// Adds shapes, bodies and joints, before and after a step, and lists the handles that they get.
Lines describe_new_handles(World& world);
/// Takes a step, and lists its events and who is then asleep.
Lines describe_next_events(World& world);
/// Takes half a second of steps, and says where the bodies are then.
Lines describe_sequel(World& world);
/// Makes edits that draw on what no read shows, such as a joint's frames and a shape's count of users, and says what
/// comes of them.
Lines describe_edits(World& world);
/// The hash now, after one step, after a second of steps, and after the edits of describe_edits().
Lines describe_hashes(World& world);

/// Whether the lines have the same words, but for numbers with a point or an exponent. Those may differ by `tolerance`,
/// and by `relative` times their size.
bool agree(const std::string& line, const std::string& expected, double tolerance, double relative);

}  // namespace cairn::test
