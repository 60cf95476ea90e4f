// cairn._core.LcpSolver, in either precision. cairn/_solver.py adds the call that takes keywords.
#include "shared_world.hpp"

namespace cairn::python {
namespace {

using namespace nb::literals;

class SharedSolver {
public:
    SharedSolver(DeviceKind device, Precision precision, int threads, int gpu)
        : solver_(make(precision, {device, threads, nullptr, gpu})) {}

    LcpResult solve(const std::vector<LcpBody>& bodies, const std::vector<LcpRow>& rows, const LcpOptions& options) {
        return use([&](auto& solver) { return solver.solve(bodies, rows, options); });
    }

    std::vector<LcpBody> integrate(std::vector<LcpBody> bodies, const std::vector<VelocityChange>& changes,
                                   double time_step) {
        use([&](auto& solver) { solver.integrate(bodies, changes, time_step); });
        return bodies;
    }

    DeviceKind device() {
        return use([](const auto& solver) { return solver.device(); });
    }

private:
    using Solver = std::variant<LcpSolver<float>, LcpSolver<double>>;

    static Solver make(Precision precision, const LcpSolverDef& def) {
        return precision == Precision::Float ? Solver(LcpSolver<float>(def)) : Solver(LcpSolver<double>(def));
    }

    template <class Work>
    std::invoke_result_t<Work, LcpSolver<float>&> use(const Work& work) {
        const nb::gil_scoped_release release;
        const std::scoped_lock lock(mutex_);
        return std::visit(work, solver_);
    }

    Solver solver_;
    std::mutex mutex_;
};

}  // namespace

void bind_solver(nb::module_& module) {
    nb::class_<SharedSolver>(module, "LcpSolver")
        .def(nb::init<DeviceKind, Precision, int, int>(), nb::kw_only(), "device"_a = "auto", "precision"_a = "float",
             "threads"_a = 0, "gpu"_a = 0)
        .def("_solve", &SharedSolver::solve, "bodies"_a, "rows"_a, "options"_a)
        .def("integrate", &SharedSolver::integrate, "bodies"_a, "changes"_a, "time_step"_a,
             "The bodies after a step, in which each gains its change and what its force and torque give.")
        .def("device", &SharedSolver::device);
}

}  // namespace cairn::python
