// Ctrl-C and SIGTERM, as a request to stop at the end of a step.
#pragma once

namespace cairn::tool {

/// From now on the signal only sets a flag. If it comes again after two seconds, it ends the process at once.
void catch_interruptions();

[[nodiscard]] bool interrupted();

/// If a signal was caught, raises it again with its default action, so that a shell or a scheduler sees why the process
/// ended.
void end_if_interrupted();

}  // namespace cairn::tool
