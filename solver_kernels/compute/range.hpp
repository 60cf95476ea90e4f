#pragma once

namespace cairn {

struct alignas(8) Range {
    int begin, end;
};

}  // namespace cairn
