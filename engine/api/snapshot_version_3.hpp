// How snapshots of versions 1 to 3 stored slots: one by one, whether they were in use or not.
#pragma once

#include "api/archive.hpp"
#include "api/slots.hpp"

namespace cairn::version_3 {

/// pass(record) reads one record.
template <class Record, class Pass>
void read_slots(Archive& archive, Slots<Record>& slots, std::uint32_t version, Pass& pass) {
    const std::size_t count = archive.length(0);
    for (int slot = 0; std::size_t(slot) < count; ++slot) {
        archive(slots.generations.edit(slot));
        Record& record = slots.edit(slot);
        if (slots.is_live(slot)) pass(record);
    }
    for (CowArray<int>* list : {&slots.free, &slots.retired}) {
        std::vector<int> unused;
        archive(unused);
        for (const int slot : unused) list->push_back(slot);
    }
    // The generations of slots that had been dropped from the end.
    std::vector<std::uint32_t> dropped;
    if (version > 1) archive(dropped);
    for (const std::uint32_t generation : dropped) slots.generations.push_back(generation);
}

}  // namespace cairn::version_3
