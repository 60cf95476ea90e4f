#include "viewer/plots.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>

#include "viewer/widgets.hpp"

namespace cairn::viewer {
namespace {

constexpr std::size_t kMostSamples = 240;

struct Series {
    std::string name;
    std::vector<double> values{};
};

std::string brief(double value) {
    const double size = std::abs(value);
    std::array<char, 32> text{};
    const auto [divisor, suffix] = size >= 999'500 ? std::pair(1e6, "M")
                                   : size >= 999.5 ? std::pair(1e3, "k")
                                                   : std::pair(1.0, "");
    std::snprintf(text.data(), text.size(), "%.3g%s", size < 1e-3 ? 0 : value / divisor, suffix);
    return text.data();
}

ImU32 colour_of(std::size_t series) {
    const Srgb colour = series < kPalette.size() ? kPalette[series] : distinct_colour(series);
    return IM_COL32(colour.red, colour.green, colour.blue, 255);
}

/// Lines on one scale that takes in 0, and under them a legend with the latest values.
void plot(const char* title, const std::vector<Series>& all) {
    double low = 0;
    double high = 1e-3;
    for (const Series& series : all) {
        for (const double value : series.values) {
            low = std::min(low, value);
            high = std::max(high, 1.05 * value);
        }
    }
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec2 size(ImGui::GetContentRegionAvail().x, scaled(56));
    const float height = size.y - ImGui::GetTextLineHeight() - scaled(2);
    ImDrawList& canvas = *ImGui::GetWindowDrawList();
    canvas.AddRectFilled(corner, {corner.x + size.x, corner.y + size.y}, ImGui::GetColorU32(ImGuiCol_FrameBg), 3);
    canvas.AddText({corner.x + scaled(4), corner.y + scaled(1)}, ImGui::GetColorU32(ImGuiCol_TextDisabled), title);
    ImGui::Dummy(size);
    for (std::size_t index = 0; index < all.size(); ++index) {
        const std::vector<double>& values = all[index].values;
        if (values.empty()) continue;
        for (std::size_t at = 0; at < values.size(); ++at) {
            canvas.PathLineTo({corner.x + size.x * at / std::max<std::size_t>(values.size() - 1, 1),
                               corner.y + size.y - height * static_cast<float>((values[at] - low) / (high - low))});
        }
        canvas.PathStroke(colour_of(index), 0, scaled(1.2F));
        const std::string text = all[index].name + ' ' + brief(values.back());
        if (index > 0) ImGui::SameLine();
        if (index > 0 && ImGui::CalcTextSize(text.c_str()).x > ImGui::GetContentRegionAvail().x) ImGui::NewLine();
        ImGui::TextColored(ImColor(colour_of(index)), "%s", text.c_str());
    }
}

}  // namespace

void Plots::add(const Frame& frame) {
    while (!samples_.empty() && samples_.back().step >= frame.step) samples_.pop_back();
    samples_.push_back({frame.step, frame.step_milliseconds, frame.statistics, frame.energy});
    if (samples_.size() > kMostSamples) samples_.pop_front();
}

void Plots::draw() const {
    draw_times();
    std::vector<Series> counts{{"awake"}, {"contacts"}, {"pairs"}};
    std::vector<Series> energy{{"kinetic"}, {"potential"}, {"total"}};
    for (const Sample& sample : samples_) {
        counts[0].values.push_back(sample.statistics.awake_bodies);
        counts[1].values.push_back(sample.statistics.contacts);
        counts[2].values.push_back(sample.statistics.pairs);
        if (!sample.energy) continue;
        energy[0].values.push_back(sample.energy->kinetic);
        energy[1].values.push_back(sample.energy->potential);
        energy[2].values.push_back(sample.energy->kinetic + sample.energy->potential);
    }
    plot("counts", counts);
    plot("energy, J", energy);
}

void Plots::draw_times() const {
    std::vector<Series> times{{"step"}};
    if (!samples_.empty()) {
        for (const StageTime& stage : samples_.back().statistics.stages) times.push_back({stage.name});
    }
    for (const Sample& sample : samples_) {
        times[0].values.push_back(sample.milliseconds);
        const std::vector<StageTime>& stages = sample.statistics.stages;
        for (std::size_t index = 1; index < times.size(); ++index) {
            const auto stage = std::ranges::find(stages, times[index].name, &StageTime::name);
            times[index].values.push_back(stage == stages.end() ? 0 : stage->milliseconds);
        }
    }
    plot("time, ms", times);
}

}  // namespace cairn::viewer
