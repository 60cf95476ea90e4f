// Sets the CPU's floating-point control register, so that results do not depend on the caller's settings.
#pragma once

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

namespace cairn {

/// While one of these lives, this thread rounds to nearest and keeps subnormals, as the GPU does. A game may have
/// set flush-to-zero on its threads, which would change the bits.
class StandardFloatMode {
public:
    StandardFloatMode() { write(kStandard); }
    StandardFloatMode(const StandardFloatMode&) = delete;
    StandardFloatMode& operator=(const StandardFloatMode&) = delete;
    ~StandardFloatMode() { write(saved_); }

private:
#ifdef __x86_64__
    static constexpr unsigned long kStandard = 0x1F80;  // MXCSR at reset
    static unsigned long read() {
        return _mm_getcsr();
    }
    static void write(unsigned long mode) {
        _mm_setcsr(static_cast<unsigned>(mode));
    }
#else
    static constexpr unsigned long kStandard = 0;  // AArch64's FPCR at reset
    static unsigned long read() {
        unsigned long mode = 0;
        asm volatile("mrs %0, fpcr" : "=r"(mode));
        return mode;
    }
    static void write(unsigned long mode) {
        asm volatile("msr fpcr, %0" ::"r"(mode));
    }
#endif

    unsigned long saved_ = read();
};

}  // namespace cairn
