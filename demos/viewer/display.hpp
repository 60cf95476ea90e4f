// The choices of what to show. None of them changes the simulation.
#pragma once

#include <array>

namespace cairn::viewer {

enum class Colouring { Body, Island, Speed, Sleep, Substeps };
inline constexpr std::array kColouringNames{"body", "island", "speed", "sleep", "substeps"};

enum class Overlay { Contacts, Forces, Colours, Joints, Bounds };
inline constexpr std::array kOverlayNames{"contacts", "forces", "colours", "joints", "bounds"};

struct Display {
    Colouring colouring = Colouring::Body;
    std::array<bool, kOverlayNames.size()> overlays{};
    bool glass_walls = true;
    bool panels = true;
    bool energy = true;  ///< Measuring it reads every body.

    [[nodiscard]] bool shows(Overlay overlay) const { return overlays[static_cast<int>(overlay)]; }
    friend bool operator==(const Display&, const Display&) = default;
};

}  // namespace cairn::viewer
