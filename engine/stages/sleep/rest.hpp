// Whether a body is at rest. Speed alone can't tell: a pole that has begun to fall is slower than a shard that
// trembles. So this asks whether the body is going anywhere.
#pragma once

#include "state/bodies.hpp"
#include "state/constants.hpp"

namespace cairn::sleep {

/// About the speed of a body's fastest point, from a velocity whose spin has been multiplied by its bounding radius.
CAIRN_KERNEL float speed_of(const Spatial<float>& velocity) {
    return length(velocity.linear) + length(velocity.angular);
}

/// One step of a body's motion.
struct Movement {
    Spatial<float> velocity;  // its change of pose, divided by the step's length
    float last_speed;         // at the end of the step
    float radius;
    float time_step;
    bool in_large_island;

    /// Adds it to the body's history, and returns whether the step counts towards sleep.
    CAIRN_KERNEL bool is_rest(RestHistory& history) const {
        const float speed = speed_of(velocity);
        if (!(greater(speed, last_speed) < lesser(float(kSleepSpeed), float(kSleepRadiiPerSecond) * radius))) {
            history = {};
            return false;
        }
        const float weight = history.speed == 0 ? 1 : time_step / (time_step + float(kTrembleTime));
        history = {add_scaled(history.velocity, velocity - history.velocity, weight),
                   fma(speed - history.speed, weight, history.speed),
                   {},
                   {}};
        const bool trembles = speed_of(history.velocity) < float(kTrembleShare) * history.speed;
        const float leeway = speed > kGaining * history.speed ? kGainingCreep
                             : in_large_island                ? float(kLargeIslandCreep)
                                                              : 1;
        return trembles || speed < float(kCreepSpeed) * lesser(radius, 1.0F) * leeway;
    }

private:
    // A speed that is this many times its mean is growing. It then counts from this share of kCreepSpeed, which is
    // still well above rounding.
    static constexpr float kGaining = 1.2F;
    static constexpr float kGainingCreep = 0.1F;
};

}  // namespace cairn::sleep
