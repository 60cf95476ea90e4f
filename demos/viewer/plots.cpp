#include "viewer/plots.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>

#include "viewer/plot_scale.hpp"
#include "viewer/widgets.hpp"

namespace cairn::viewer {
namespace {

constexpr std::size_t kMostSamples = 240;

struct Point {
    double seconds, value;
};

struct Series {
    std::string name;
    std::vector<Point> points{};
};

struct Quantity {
    const char* title;
    const char* unit;
    double least_spacing;  ///< Of the ticks.
};

/// The part of a plot that its lines are drawn in, and the ranges that it spans.
struct PlotArea {
    ImVec2 top_left, bottom_right;
    Point low, high;

    [[nodiscard]] ImVec2 place_of(const Point& point) const {
        const double across = (point.seconds - low.seconds) / std::max(high.seconds - low.seconds, 1e-9);
        const double up = (point.value - low.value) / (high.value - low.value);
        return {std::lerp(top_left.x, bottom_right.x, static_cast<float>(across)),
                std::lerp(bottom_right.y, top_left.y, static_cast<float>(up))};
    }
};

ImU32 colour_of(std::size_t series) {
    const Srgb colour = series < kPalette.size() ? kPalette[series] : distinct_colour(series);
    return IM_COL32(colour.red, colour.green, colour.blue, 255);
}

/// `anchor` is the point of the text that goes at `place`, from (0, 0) at its top left to (1, 1).
void draw_label(const ImVec2& place, const ImVec2& anchor, const std::string& text) {
    const ImVec2 size = ImGui::CalcTextSize(text.c_str());
    ImGui::GetWindowDrawList()->AddText({place.x - anchor.x * size.x, place.y - anchor.y * size.y},
                                        ImGui::GetColorU32(ImGuiCol_TextDisabled), text.c_str());
}

/// Values go to the left of the area, each with a line across it. The title goes under it, between its times.
void draw_scales(const PlotArea& area, const Quantity& quantity, const std::vector<double>& ticks) {
    ImDrawList& canvas = *ImGui::GetWindowDrawList();
    canvas.AddRectFilled(area.top_left, area.bottom_right, ImGui::GetColorU32(ImGuiCol_FrameBg));
    for (const double tick : ticks) {
        const ImVec2 left = area.place_of({area.low.seconds, tick});
        canvas.AddLine(left, {area.bottom_right.x, left.y}, ImGui::GetColorU32(ImGuiCol_TextDisabled, 0.3F));
        draw_label({left.x - scaled(4), left.y}, {1, 0.5F}, with_unit(tick, quantity.unit));
    }
    const auto time = [](double seconds) {
        std::array<char, 32> text{};
        std::snprintf(text.data(), text.size(), "%.1f s", seconds);
        return std::string(text.data());
    };
    const float under = area.bottom_right.y + scaled(1);
    draw_label({area.top_left.x, under}, {0, 0}, time(area.low.seconds));
    draw_label({(area.top_left.x + area.bottom_right.x) / 2, under}, {0.5F, 0}, quantity.title);
    draw_label({area.bottom_right.x, under}, {1, 0}, time(area.high.seconds));
}

/// Lines against the world's time, on one scale that takes in 0, and under them a legend with the latest values.
void plot(const Quantity& quantity, const std::vector<Series>& all) {
    double low = 0;
    double high = 0;
    for (const Series& series : all) {
        for (const Point& point : series.points) {
            if (!std::isfinite(point.value)) continue;
            low = std::min(low, point.value);
            high = std::max(high, point.value);
        }
    }
    const std::vector<double> ticks = ticks_for(low, high, quantity.least_spacing);
    const std::vector<Point>& first = all.front().points;
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float line = ImGui::GetTextLineHeight();
    const ImVec2 size(ImGui::GetContentRegionAvail().x, 5.5F * line);
    const PlotArea area{{corner.x + ImGui::CalcTextSize("0.05 ms").x + scaled(4), corner.y + line / 2},
                        {corner.x + size.x, corner.y + size.y - line},
                        {first.empty() ? 0 : first.front().seconds, ticks.front()},
                        {first.empty() ? 0 : first.back().seconds, ticks.back()}};
    draw_scales(area, quantity, ticks);
    ImGui::Dummy(size);
    ImDrawList& canvas = *ImGui::GetWindowDrawList();
    for (std::size_t index = 0; index < all.size(); ++index) {
        const std::vector<Point>& points = all[index].points;
        if (points.empty()) continue;
        for (const Point& point : points) canvas.PathLineTo(area.place_of(point));
        canvas.PathStroke(colour_of(index), 0, scaled(1.2F));
        const std::string text = all[index].name + ' ' + with_unit(points.back().value, "");
        if (index > 0) ImGui::SameLine();
        if (index > 0 && ImGui::CalcTextSize(text.c_str()).x > ImGui::GetContentRegionAvail().x) ImGui::NewLine();
        ImGui::TextColored(ImColor(colour_of(index)), "%s", text.c_str());
    }
}

}  // namespace

void Plots::add(const Frame& frame) {
    while (!samples_.empty() && samples_.back().step >= frame.step) samples_.pop_back();
    samples_.push_back(
        {frame.step, frame.step * frame.time_step, frame.step_milliseconds, frame.statistics, frame.energy});
    if (samples_.size() > kMostSamples) samples_.pop_front();
}

void Plots::draw() const {
    draw_times();
    std::vector<Series> counts{{"awake"}, {"contacts"}, {"pairs"}};
    std::vector<Series> energy{{"kinetic"}, {"potential"}, {"total"}};
    for (const Sample& sample : samples_) {
        const auto add = [&](Series& series, double value) { series.points.push_back({sample.seconds, value}); };
        add(counts[0], sample.statistics.awake_bodies);
        add(counts[1], sample.statistics.contacts);
        add(counts[2], sample.statistics.pairs);
        if (!sample.energy) continue;
        add(energy[0], sample.energy->kinetic);
        add(energy[1], sample.energy->potential);
        add(energy[2], sample.energy->kinetic + sample.energy->potential);
    }
    plot({"counts", "", 1}, counts);
    plot({"energy", "J", 0.01}, energy);
}

void Plots::draw_times() const {
    std::vector<Series> times{{"step"}};
    if (!samples_.empty()) {
        for (const StageTime& stage : samples_.back().statistics.stages) times.push_back({stage.name});
    }
    for (const Sample& sample : samples_) {
        times[0].points.push_back({sample.seconds, sample.milliseconds});
        const std::vector<StageTime>& stages = sample.statistics.stages;
        for (std::size_t index = 1; index < times.size(); ++index) {
            const auto stage = std::ranges::find(stages, times[index].name, &StageTime::name);
            times[index].points.push_back({sample.seconds, stage == stages.end() ? 0 : stage->milliseconds});
        }
    }
    plot({"step time", "ms", 0.01}, times);
}

}  // namespace cairn::viewer
