// A team is a set of threads that run one program together: resident thread blocks on CUDA, or the calling thread
// with the scheduler's help on the CPU. A program is ordinary code, with loops and branches, whose parallel steps are
// these calls. All but the two that `start` return when the whole step is done and its writes are visible.
//
//   for_each(count, kernel), for_each(begin, end, kernel)
//       kernel(i), for each i in any order.
//   start(begin, end, kernel)
//       The same, but CUDA goes on until wait(). It is for a program's last step, or one that hands on by relay().
//   spread(items)
//       Says how many items the steps that follow have. If CUDA has warps to spare, each then takes fewer, so that an
//       item waits for fewer neighbours. It affects only speed.
//   wait()
//       Returns when all that was started is done.
//   relay()
//       For a started step to hand records to the waves that follow it.
//   alone(program)
//       program(team) with the smallest team, whose steps cost least. For steps of up to about kFewItems.
//   once(work)
//       work(), on one thread.
//   scan(count, value, store) -> total
//       store(i, the sum of value(j) for j < i). `value` may be called more than once.
//   partition(count, digit, place, starts) -> the count placed
//       A stable counting sort: place(i, position) for each i whose digit(i), which is under kDigits, is not negative.
//       Unless `starts` is null, it receives the first position of each digit, and the count at [kDigits].
//   start_waves(mask, waves, kernel)
//       For each set bit w of `mask` in turn, kernel(i, relay) for each i in waves[w]. Waves may overlap, so an item
//       takes from the Relay whatever an earlier wave writes. CUDA goes on until wait().
//
// If a step is started again, each item falls to the same thread, and so sees its own writes with no wait().
//
// If a kernel has in_lanes(range), the CPU calls that for runs of items instead.
//
// On CUDA every thread runs the code between the steps. So that code writes nothing, and what it reads must not be
// written by the step that follows.
#pragma once

#include "compute/counters.hpp"

#ifdef __CUDA_ARCH__
#include "compute/gpu_team.cuh"
#else
#include "compute/cpu_team.hpp"
#endif
