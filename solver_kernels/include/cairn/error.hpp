#pragma once

#include <stdexcept>
#include <string>

namespace cairn {

/// What every Cairn call throws. The message names the thing, the fault and, where there is one, the way out.
class Error : public std::runtime_error {
public:
    enum class Kind {
        BadInput,     ///< An argument or a file is wrong. Nothing was changed.
        Device,       ///< The device is missing or has failed.
        OutOfMemory,  ///< The host or the device lacked memory. Nothing was changed.
    };

    Error(Kind kind, const std::string& message) : std::runtime_error(message), kind_(kind) {}

    [[nodiscard]] Kind kind() const noexcept { return kind_; }

private:
    Kind kind_;
};

}  // namespace cairn
