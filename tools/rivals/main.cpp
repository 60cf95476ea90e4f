// Steps the same scenes in Cairn, Bullet and ODE. The mean height at the end shows that each did the same job.
#include <cairn/cairn.hpp>
#include <iomanip>
#include <iostream>

#include "bench/stopwatch.hpp"
#include "rivals/rival.hpp"
#include "scenes/library.hpp"
#include "step_times.hpp"

namespace cairn::bench {
namespace {

class Cairn final : public Rival {
public:
    explicit Cairn(const Scene& scene) : bodies_(add_scene(world_, scene)) {}

    void step(double time_step) override { world_.step(time_step); }
    [[nodiscard]] double height_of(std::size_t body) const override { return world_.position(bodies_[body]).y; }

    [[nodiscard]] std::vector<double> masses() const {
        std::vector<double> masses;
        masses.reserve(bodies_.size());
        for (const BodyId body : bodies_) masses.push_back(world_.mass_properties(body).mass);
        return masses;
    }

private:
    World world_{{.device = DeviceKind::Cpu, .threads = 1}};
    std::vector<BodyId> bodies_;
};

void compare_engines(const std::string& name, int size) {
    const Scene scene = scenes::make(name, size);
    Cairn cairn(scene);
    const std::vector<double> masses = cairn.masses();
    const auto run = [&](const char* engine, Rival& rival) {
        tool::StepTimes times(scene.steps);
        for (int i = 0; i < scene.steps; ++i) times.add(milliseconds_of([&] { rival.step(scene.time_step); }));
        double heights = 0;
        for (std::size_t i = 0; i < masses.size(); ++i) heights += masses[i] > 0 ? rival.height_of(i) : 0;
        std::cout << std::left << std::setw(7) << name << std::setw(8) << size << std::setw(7) << engine << std::right
                  << std::setw(8) << times.summary().mean << std::setw(16) << heights / size << std::endl;
    };
    run("Cairn", cairn);
    run("Bullet", *make_bullet(scene, masses));
    run("ODE", *make_ode(scene, masses));
}

}  // namespace
}  // namespace cairn::bench

int main(int argc, char** argv) try {
    if (argc > 1) {
        const bool wants_help = argv[1] == std::string_view("--help") || argv[1] == std::string_view("-h");
        (wants_help ? std::cout : std::cerr) << "cairn-rivals times Cairn, Bullet and ODE. It takes no arguments.\n";
        return wants_help ? 0 : 2;
    }
    std::cout << std::fixed << std::setprecision(2) << "scene  bodies  engine  mean ms  mean height, m\n";
    cairn::bench::compare_engines("pile", 2000);
    cairn::bench::compare_engines("walls", 2100);
} catch (const std::exception& error) {
    std::cerr << "cairn-rivals: " << error.what() << '\n';
    return 1;
}
