#pragma once

#include "state/events.hpp"
#include "state/views.hpp"

namespace cairn {

template <class Real>
struct SleepView : SolvedInputs<Real> {
    const std::uint8_t* lost_contact;  // for each body

    // Written, for each body.
    SleepState* sleep;
    BodyEvents* events;  // their `sleep`
};

/// Times how long each solved body has been slow, and puts to sleep the bodies whose islands were not solved.
template <class Real>
void update_sleep(Device& device, const SleepView<Real>& view);

}  // namespace cairn
