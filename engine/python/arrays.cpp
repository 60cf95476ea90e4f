// Device memory, DLPack tensors, and a world's calls on them. cairn/_arrays.py orders the streams, and keeps memory
// alive.
#include <nanobind/ndarray.h>

#include <algorithm>

#include "shared_world.hpp"

namespace cairn::python {
namespace {

using namespace nb::literals;
using HostBytes = nb::ndarray<nb::c_contig, nb::device::cpu>;
using ConstHostBytes = nb::ndarray<nb::ro, nb::c_contig, nb::device::cpu>;
using Forces = DeviceSpan<const std::array<float, 6>>;
using Controls = DeviceSpan<const std::array<float, 4>>;

void* pointer_to(std::uintptr_t address) {
    return reinterpret_cast<void*>(address);  // NOLINT(performance-no-int-to-ptr)
}

/// NumPy's names for the types that Cairn's arrays hold.
const std::array<std::pair<std::string, nb::dlpack::dtype>, 4> kTypes{{{"float32", nb::dtype<float>()},
                                                                       {"int32", nb::dtype<std::int32_t>()},
                                                                       {"uint8", nb::dtype<std::uint8_t>()},
                                                                       {"bool", nb::dtype<bool>()}}};

/// Another library's array, which stays where it is for as long as this lives.
struct Borrowed {
    nb::ndarray<nb::ro> array;

    [[nodiscard]] std::vector<std::int64_t> shape() const {
        return {array.shape_ptr(), array.shape_ptr() + array.ndim()};
    }

    [[nodiscard]] std::optional<std::string> type() const {
        for (const auto& [name, type] : kTypes) {
            if (type == array.dtype()) return name;
        }
        return {};
    }

    [[nodiscard]] bool is_contiguous() const {
        std::int64_t stride = 1;
        for (std::size_t axis = array.ndim(); axis-- > 0 && array.size() > 0; stride *= array.shape_ptr()[axis]) {
            if (array.shape(axis) > 1 && array.stride(axis) != stride) return false;
        }
        return true;
    }
};

/// An object with __dlpack__, for memory that `owner` keeps alive. The strides count items, and `gpu` is −1 on the CPU.
nb::object tensor_at(std::uintptr_t address, const std::vector<std::size_t>& shape,
                     const std::vector<std::int64_t>& strides, const std::string& type, int gpu, nb::handle owner) {
    const auto* const known = std::ranges::find(kTypes, type, &decltype(kTypes)::value_type::first);
    if (known == kTypes.end() || strides.size() != shape.size()) throw nb::value_error("not one of Cairn's arrays");
    return nb::cast(nb::ndarray<nb::array_api>(
        pointer_to(address), shape.size(), shape.data(), owner, strides.data(), known->second,
        gpu < 0 ? nb::device::cpu::value : nb::device::cuda::value, std::max(gpu, 0)));
}

void bind_buffer(nb::module_& module) {
    nb::class_<DeviceBuffer>(module, "DeviceBuffer")
        .def(
            "__init__",
            [](DeviceBuffer* self, const SharedWorld& world, std::size_t bytes) {
                new (self) DeviceBuffer(world.unlocked(), bytes);
            },
            "world"_a, "bytes"_a)
        .def_prop_ro("address", [](const DeviceBuffer& self) { return reinterpret_cast<std::uintptr_t>(self.data()); })
        .def_prop_ro("bytes", &DeviceBuffer::bytes)
        .def(
            "upload",
            [](DeviceBuffer& self, const ConstHostBytes& from) {
                const nb::gil_scoped_release release;
                self.upload({static_cast<const std::byte*>(from.data()), from.nbytes()});
            },
            "source"_a.noconvert(), nb::sig("def upload(self, source: object) -> None"))
        .def(
            "download",
            [](const DeviceBuffer& self, const HostBytes& to) {
                const nb::gil_scoped_release release;
                self.download({static_cast<std::byte*>(to.data()), to.nbytes()});
            },
            "target"_a.noconvert(), nb::sig("def download(self, target: object) -> None"))
        .def(
            "wait_for_stream",
            [](const DeviceBuffer& self, std::uintptr_t other) { self.wait_for_stream(pointer_to(other)); }, "other"_a)
        .def(
            "make_stream_wait",
            [](const DeviceBuffer& self, std::uintptr_t other) { self.make_stream_wait(pointer_to(other)); },
            "other"_a);
}

/// The world's own array lasts only until its next edit or step, so Python gets a copy on the device.
template <class T>
void keep(DeviceSpan<const T> items, const nb::callable& take_buffer) {
    const std::size_t bytes = items.size * sizeof(T);
    const nb::object buffer = take_buffer(bytes);
    nb::cast<DeviceBuffer&>(buffer).start_copy({reinterpret_cast<const std::byte*>(items.data), bytes});
}

}  // namespace

void bind_arrays(nb::module_& module) {
    bind_buffer(module);
    nb::class_<Borrowed>(module, "Borrowed")
        .def(
            "__init__", [](Borrowed* self, const nb::ndarray<nb::ro>& array) { new (self) Borrowed{array}; },
            "array"_a.noconvert(), nb::sig("def __init__(self, array: object) -> None"))
        .def_prop_ro("address",
                     [](const Borrowed& self) { return reinterpret_cast<std::uintptr_t>(self.array.data()); })
        .def_prop_ro("bytes", [](const Borrowed& self) { return self.array.nbytes(); })
        .def_prop_ro("shape", &Borrowed::shape)
        .def_prop_ro("dtype", &Borrowed::type)
        .def_prop_ro("is_contiguous", &Borrowed::is_contiguous);

    using TakeBuffer = const nb::typed<nb::callable, DeviceBuffer(int)>&;
    module.def("tensor_at", &tensor_at, "address"_a, "shape"_a, "strides"_a, "dtype"_a, "gpu"_a, "owner"_a)
        .def("make_stream_wait",
             locked(+[](const World& world, std::uintptr_t other) { world.make_stream_wait(pointer_to(other)); }),
             "world"_a, "other"_a)
        .def("copy_poses", locked(+[](const World& world, TakeBuffer take) { keep(world.device_poses(), take); }),
             "world"_a, "take_buffer"_a)
        .def("copy_velocities",
             locked(+[](const World& world, TakeBuffer take) { keep(world.device_velocities(), take); }), "world"_a,
             "take_buffer"_a)
        .def("apply_forces", locked(nb::overload_cast<Forces, bool>(&World::apply_force)), "world"_a, "forces"_a,
             "wakes"_a)
        .def("set_vehicle_controls", locked(nb::overload_cast<Controls>(&World::set_controls)), "world"_a, "controls"_a)
        .def("set_motor_goals", locked(&World::set_motor_goals), "world"_a, "goals"_a, "axis"_a)
        .def("cast_rays",
             locked(nb::overload_cast<DeviceSpan<const PackedRay>, DeviceSpan<PackedHit>, const Filter&>(
                 &World::cast_rays, nb::const_)),
             "world"_a, "rays"_a, "hits"_a, "filter"_a);
}

}  // namespace cairn::python
