#include "device_programs.hpp"

#include "compute/arrays.hpp"
#include "compute/launch.hpp"
#include "lcp/colouring.hpp"
#include "lcp/layout.hpp"
#include "lcp/problem.hpp"

using namespace cairn;

namespace {

struct Scan {
    int* values;
    int count;

    CAIRN_KERNEL void operator()(Team& team) const {
        const int total = team.scan(
            count, [&](int i) { return values[i]; }, [&](int i, int before) { values[i] = before; });
        team.once([&] { values[count] = total; });
    }
};

struct Sort {
    SortSpace<unsigned> space;
    Keyed<unsigned>* result;
    int count, bits;

    CAIRN_KERNEL void operator()(Team& team) const {
        const Sorted<unsigned> sorted = sort(team, space, count, bits);
        team.for_each(count, [&](int i) { result[i] = i < sorted.count ? sorted.items[i] : Keyed<unsigned>{0, -1}; });
    }
};

struct Colour {
    Graph graph;

    CAIRN_KERNEL void operator()(Team& team) const {
        team.for_each(graph.counts->bodies, [&](int body) {
            clear_body(graph, body);
            graph.group_of[body] = 0;
        });
        team.for_each(graph.counts->constraints,
                      [&](int i) { count_degrees(graph.degree, *graph.counts, graph.constraints[i]); });
        Colouring{graph}(team);
        LayOutBlocks{graph}(team);
    }
};

}  // namespace

std::vector<int> scan_on(Device& device, const std::vector<int>& values) {
    Scan scan{nullptr, static_cast<int>(values.size())};
    Table table(device);
    table.bind(Lifetime::Step, scan.values);
    table.reserve(values.size());
    device.upload(scan.values, values);
    run(device, scan.count, scan);
    return device.download(scan.values, values.size() + 1);
}

std::vector<Keyed<unsigned>> sort_on(Device& device, const std::vector<Keyed<unsigned>>& items, int bits) {
    Sort program{{}, nullptr, static_cast<int>(items.size()), bits};
    Table table(device);
    table.bind(Lifetime::Step, program.space.first, program.space.second, program.result);
    table.reserve(items.size());
    device.upload(program.space.first, items);
    run(device, program.count, program);
    return device.download(program.result, items.size());
}

Schedule schedule_on(Device& device, int bodies, const std::vector<Constraint>& constraints,
                     const std::vector<ColourTag>& tags) {
    Problem<float> problem{};
    ProblemTables<float> tables(device, problem);
    tables.reserve({std::size_t(bodies), constraints.size(), 1, 0, 0});
    DeviceArray<GraphCounts> counts_on_device(device);
    problem.graph.counts = counts_on_device.reserve(1);
    GraphCounts counts{};
    counts.groups = 1;
    counts.bodies = bodies;
    counts.constraints = static_cast<int>(constraints.size());
    device.upload(problem.graph.counts, {counts});
    device.upload(problem.graph.constraints, constraints);
    device.upload(problem.graph.tags, tags);
    run(device, counts.constraints, Colour{problem.graph});
    const Graph& graph = problem.graph;
    return {device.download(graph.tags, tags.size()), device.download(graph.item_of, tags.size()),
            device.download(graph.tickets, tags.size())};
}
