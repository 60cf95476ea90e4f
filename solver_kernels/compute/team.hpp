// A team is a set of threads that run one program together: resident thread blocks on CUDA, or the calling thread
// with the scheduler's help on the CPU. A program is ordinary code, with loops and branches, whose parallel steps are
// these calls. Each ends with a barrier, after which the step's writes are visible, except that on CUDA those whose
// names begin with `start` leave the barrier to wait().
//
//   for_each(count, kernel), for_each(begin, end, kernel)
//       kernel(i), for each i in any order.
//   start(begin, end, kernel)
//       The same with no barrier. It is for a program's last step, or one that passes its results on by a Relay.
//   start_squads(items, program)
//       program(i, squad) for each item, with no barrier. It is for items that each have parallel steps of their own.
//   spread(items)
//       Says how many items the following steps have. If CUDA has warps to spare, each then takes fewer than 32 items,
//       so that an item waits for fewer others in its warp. It affects only speed.
//   wait()
//       The barrier: returns when all the steps that were started are done.
//   relay()
//       A Relay, by which a started step passes records to the waves that follow it.
//   alone(program)
//       program(team), on CUDA with one thread block, which needs no grid barrier. For steps of up to about kFewItems.
//   once(work)
//       work(), on one thread.
//   scan(count, value, store) -> total
//       An exclusive prefix sum: store(i, the sum of value(j) for j < i). `value` may be called more than once.
//   partition(count, digit, place, starts) -> the count placed
//       A stable counting sort: place(i, position) for each i whose digit(i), which is under kDigits, is not negative.
//       Unless `starts` is null, it receives the first position of each digit, and the count at [kDigits].
//   start_waves(mask, waves, kernel)
//       For each set bit w of `mask` from the lowest, kernel(i, relay) for each i in waves[w]. CUDA has no barrier
//       between the waves, so an item must take from the Relay whatever an earlier wave writes.
//
// If a step is started again, each item goes to the same thread, and so sees its own writes with no wait().
//
// If a kernel has in_lanes(range), the CPU calls that with ranges of items instead, so that it can use SIMD.
//
// On CUDA every thread runs the code between the steps. So that code must write no memory, and what it reads must not
// be written by the step that follows.
#pragma once

#include "compute/counters.hpp"

#ifdef __CUDA_ARCH__
#include "compute/gpu_team.cuh"
#else
#include "compute/cpu_team.hpp"
#endif
