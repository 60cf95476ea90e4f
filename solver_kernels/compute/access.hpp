// Read-only and writable views of the same columns.
//
// A column is an array in device memory with one item for each body, joint, pair or the like. Kernels see structs of
// pointers to columns. Each such struct is a template over Access, so that a kernel's inputs can be const.
#pragma once

#include <type_traits>

#include "compute/intrinsics.hpp"

namespace cairn {

enum class Access { Read, Write };

template <class T, Access kAccess>
using Column = std::conditional_t<kAccess == Access::Read, const T*, T*>;

template <template <Access> class Columns>
CAIRN_KERNEL Columns<Access::Read> read_only(const Columns<Access::Write>& columns) {
    return same_bits<Columns<Access::Read>>(columns);
}

template <template <class, Access> class Columns, class Real>
CAIRN_KERNEL Columns<Real, Access::Read> read_only(const Columns<Real, Access::Write>& columns) {
    return same_bits<Columns<Real, Access::Read>>(columns);
}

}  // namespace cairn
