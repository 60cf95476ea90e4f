// cairn._core, the compiled part of the Python package.
#include "shared_world.hpp"

namespace cairn::python {
namespace {

void raise_as_pythons(const std::exception_ptr& thrown, void* /*payload*/) {
    try {
        std::rethrow_exception(thrown);
    } catch (const Error& error) {
        const char* const name = error.kind() == Error::Kind::BadInput ? "BadInputError"
                                 : error.kind() == Error::Kind::Device ? "DeviceError"
                                                                       : "OutOfMemoryError";
        // A message may quote a file's name or contents, which need not be UTF-8.
        const nb::object message = nb::bytes(error.what()).attr("decode")("utf-8", "replace");
        PyErr_SetObject(nb::getattr(nb::module_::import_("cairn._errors"), name).ptr(), message.ptr());
    }
}

void bind_functions(nb::module_& module) {
    using namespace nb::literals;
    module.attr("VERSION") = CAIRN_VERSION;
    module.attr("SIMULATION_VERSION") = kSimulationVersion;
    module
        .def("find_devices", &find_devices, "gpu"_a = 0, "Lists the GPUs, and says why this one can't be used, if so.")
        .def("rotation_about", &rotation_about, "axis"_a, "angle"_a, "The angle is in radians.")
        .def("scaled", &scaled, "geometry"_a, "scale"_a, "The geometry stretched along its axes.")
        .def("triangulate", &triangulate, "geometry"_a, "segments"_a = 24, "Its surface as triangles, for drawing.")
        .def("jitter", &jitter, "seed"_a, "world"_a, "body"_a, "A point in the cube from -1 to 1, the same everywhere.")
        .def(
            "precision_of", [](const nb::bytes& snapshot) { return precision_of(span_of(snapshot)); }, "snapshot"_a,
            "That of the world that saved these bytes.");
}

}  // namespace
}  // namespace cairn::python

NB_MODULE(_core, module) {  // NOLINT
    using namespace cairn::python;
    // Arrays and worlds may be held by other libraries until after the interpreter has gone.
    nb::set_leak_warnings(false);
    nb::register_exception_translator(raise_as_pythons);
    bind_functions(module);
    bind_world(module);
    bind_scenes(module);
    bind_batch(module);
    bind_arrays(module);
    bind_skeleton(module);
    bind_solver(module);
}
