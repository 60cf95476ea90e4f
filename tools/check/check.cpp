// `cairn check`: finds the scenes in a folder, checks each, and reports the results.
#include <algorithm>
#include <cairn/input_file.hpp>
#include <cairn/version.hpp>
#include <iostream>

#include "check/junit.hpp"
#include "commands.hpp"
#include "interruption.hpp"
#include "number_text.hpp"
#include "run_report.hpp"

namespace cairn::tool {
namespace {

namespace fs = std::filesystem;

bool is_scene(const fs::path& file) {
    constexpr auto kExtensions = std::to_array<std::string_view>({".json", ".urdf", ".gltf", ".glb", ".snapshot"});
    return std::ranges::count(kExtensions, extension_of(file)) > 0;
}

std::vector<fs::path> scenes_in(const fs::path& folder) {
    std::error_code error;
    if (is_regular_file(folder, error)) return {folder};
    const fs::directory_iterator entries(folder, error);
    if (error) refuse_file(folder.string(), "cannot be read: " + error.message());
    std::vector<fs::path> scenes;
    for (const fs::directory_entry& entry : entries) {
        const fs::path& file = entry.path();
        if (file.filename().string().starts_with('.') || entry.is_directory(error) || entry.is_other(error)) continue;
        if (is_scene(file)) scenes.push_back(file);
        if (file.extension() == kBaselineSuffix && !exists(fs::path(file).replace_extension(), error))
            std::cerr << "cairn: warning: " << file.string() << " has no scene beside it\n";
    }
    if (scenes.empty()) refuse_file(folder.string(), "there is no .json, .urdf, .gltf, .glb or .snapshot file here");
    std::ranges::sort(scenes);
    return scenes;
}

void print(const CheckResult& result) {
    const char* label = result.status == Status::Done      ? "ok     "
                        : result.status == Status::Differs ? "FAILED "
                                                           : "ERROR  ";
    std::cout << label << result.scene << ": " << result.lines.front() << '\n';
    for (std::size_t i = 1; i < result.lines.size(); ++i) std::cout << "       " << result.lines[i] << '\n';
    std::cout.flush();
}

}  // namespace

Status check_scenes(const Options& options) {
    const std::vector<fs::path> scenes = scenes_in(options.input);
    InputLog inputs;
    for (const fs::path& scene : scenes)
        inputs.files.insert(inputs.files.end(), {scene, scene.string().append(kBaselineSuffix)});
    // The JUnit file's path is checked now, to fail early. It is checked again at the end, when `inputs` also lists the
    // scenes' meshes.
    prepare_output(options.junit_file, inputs);
    RunReport device;
    device.device = World(options.world).device();
    describe_device(device, options.world);
    catch_interruptions();

    std::vector<CheckResult> results;
    for (const fs::path& scene : scenes) {
        std::optional<CheckResult> result = interrupted() ? std::nullopt : check_scene(scene, options);
        if (!result) {
            std::cerr << "cairn: interrupted at " << scene.string() << '\n';
            return Status::Differs;
        }
        print(results.emplace_back(std::move(*result)));
    }
    if (const auto file = prepare_output(options.junit_file, inputs))
        file->write([&](std::ostream& out) { write_junit(out, options.input, results); });
    std::cout << std::ranges::count(results, Status::Done, &CheckResult::status) << " of "
              << counted(static_cast<int>(scenes.size()), "scene") << (options.update ? " updated" : " passed")
              << " on " << name_of(device.device) << " (" << device.device_name << "), at simulation version "
              << kSimulationVersion << '\n';
    return std::ranges::max(results, {}, &CheckResult::status).status;
}

}  // namespace cairn::tool
