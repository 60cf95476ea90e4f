// cairn._core.Batch. cairn/_batch.py adds the calls that take arrays.
#include <cairn/actuators.hpp>
#include <cairn/jitter.hpp>

#include "shared_world.hpp"

namespace cairn::python {
namespace {

using namespace nb::literals;
using Mask = DeviceSpan<const std::uint8_t>;
using SpansByName = nb::typed<nb::dict, nb::str, nb::typed<nb::tuple, int, int>>;

template <class Arrays>
Arrays arrays_of(const nb::dict& spans) {
    static const std::vector<std::string_view> names = split_names(Record<Arrays>::kMembers);
    Arrays arrays;
    std::size_t next = 0;
    Record<Arrays>::for_each_member(arrays, [&]<class Span>(Span& span) {
        const nb::str name(names[next].data(), names[next].size());
        if (spans.contains(name)) span = Convert<Span>::read(spans[name], {});
        ++next;
    });
    return arrays;
}

int add_world(const SharedBatch& shared, const nb::typed<nb::callable, nb::object()>& build) {
    const SharedWorld::Lock lock(shared, Use::Build);
    return lock.get<Batch>().add_world([&](World& /*all*/) { build(); });
}

void add_worlds(Batch& batch, const Scene& scene, int count, double jitter, std::uint64_t seed) {
    if (count < 0) throw Error(Error::Kind::BadInput, "count: must be at least 0, but is " + std::to_string(count));
    // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): other threads may change Python's.
    const Scene copy = scene;
    const bool is_first = batch.size() == 0;
    repeat_without_gil(count, [&] {
        const int number = batch.size();
        batch.add_world([&](World& world) {
            jitter == 0 ? add_scene(world, copy) : add_scene(world, jittered(copy, {jitter, seed}, number));
        });
    });
    if (count == 0) return;
    const Actuators actuators(copy);
    if (actuators.match(batch)) return;
    if (is_first) return actuators.attach_to(batch);
    if (!Actuators().match(batch)) Actuators().attach_to(batch);
}

}  // namespace

void bind_batch(nb::module_& module) {
    nb::class_<SharedBatch>(module, "Batch")
        .def(
            "__init__",
            [](SharedBatch* self, const WorldDef& def, const std::optional<nb::bytes>& snapshot, int copies) {
                new (self) SharedBatch{SharedWorld(snapshot ? Batch(span_of(*snapshot), copies, def) : Batch(def))};
            },
            "definition"_a, "snapshot"_a.none(), "copies"_a)
        .def("_all", [](const SharedBatch& self) { return self.all; })
        .def("_add_world", &add_world, "build"_a)
        .def("add_worlds", locked(&add_worlds), "scene"_a, "count"_a, nb::kw_only(), "jitter"_a = 0.0, "seed"_a = 0,
             "Adds `count` worlds that each hold a scene. `jitter` is in metres, as for cairn.jittered.\n\nWhile all "
             "its "
             "scenes have the same actuators, set() takes their controls.")
        .def("size", locked(&Batch::size))
        .def("__len__", locked(&Batch::size))
        .def("bodies", locked(&Batch::bodies), "world"_a, "In the order that they were added.")
        .def("joints", locked(&Batch::joints), "world"_a)
        .def("world_of", locked(&Batch::world_of), "body"_a)
        .def("hashes", locked(&Batch::hashes), "For each world, what World.hash() would be.")
        .def("failed", locked(&Batch::failed), "The worlds in which a body has been frozen since they were reset.")
        .def("_reset_worlds", locked(+[](Batch& self, const std::vector<int>& worlds) { self.reset(worlds); }),
             "worlds"_a)
        .def("layout", locked(&Batch::layout), "What the columns of the arrays stand for.")
        .def("_actuator_count", locked(+[](const Batch& self) { return self.layout().actuators; }))
        .def("_add_accelerometer", locked(&Batch::add_accelerometer), "accelerometer"_a)
        .def("_observe", locked(+[](const Batch& self, const SpansByName& outputs) {
                 self.observe(arrays_of<BatchOutputs>(outputs));
             }),
             "outputs"_a)
        .def("_set", locked(+[](Batch& self, const SpansByName& inputs, Mask mask) {
                 self.set(arrays_of<BatchInputs>(inputs), mask);
             }),
             "inputs"_a, "mask"_a)
        .def("_reset", locked(+[](Batch& self, Mask mask, const SpansByName& states) {
                 self.reset(mask, arrays_of<BatchStates>(states));
             }),
             "mask"_a, "states"_a)
        .def("_cast_rays", locked(&Batch::cast_rays), "rays"_a, "hits"_a, "filter"_a)
        .def("save", locked(+[](const Batch& self) { return bytes_of(self.save()); }),
             "Every world as it is, and as it was built.")
        .def("_restore", locked(+[](Batch& self, const nb::bytes& bytes) { self.restore(span_of(bytes)); }), "saved"_a);
}

}  // namespace cairn::python
