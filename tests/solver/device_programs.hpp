// Runs the compute layer's primitives, and the colouring, on a device.
#pragma once

#include <vector>

#include "compute/device.hpp"
#include "lcp/graph.hpp"

/// The sum of the values before each, and then the sum of all.
std::vector<int> scan_on(cairn::Device& device, const std::vector<int>& values);

std::vector<cairn::Keyed<unsigned>> sort_on(cairn::Device& device, const std::vector<cairn::Keyed<unsigned>>& items,
                                            int bits);

struct Schedule {
    std::vector<cairn::ColourTag> tags;
    // For each block.
    std::vector<int> item_of;
    std::vector<cairn::BlockTickets> tickets;
};

/// Colours constraints that already have these tags, and lays them out.
Schedule schedule_on(cairn::Device& device, int bodies, const std::vector<cairn::Constraint>& constraints,
                     const std::vector<cairn::ColourTag>& tags);
