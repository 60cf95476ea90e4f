#pragma once

#include <cstdlib>

namespace cairn::test {

/// How many seeds a test of random scenes tries: CAIRN_RANDOM_FEATURES, or else these few.
inline unsigned seeds(unsigned few) {
    const char* text = std::getenv("CAIRN_RANDOM_FEATURES");
    return text != nullptr ? unsigned(std::atoi(text)) : few;
}

}  // namespace cairn::test
