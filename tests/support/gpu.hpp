#pragma once

#include <cairn/device.hpp>
#include <iostream>

/// Begin a GPU test with `if (skipped_without_gpu()) return;`. CTest reads the line that this prints.
inline bool skipped_without_gpu() {
    const cairn::DeviceReport report = cairn::find_devices();
    if (report.gpu_problem.empty()) return false;
    std::cout << "SKIPPED: " << report.gpu_problem << '\n';
    return true;
}
