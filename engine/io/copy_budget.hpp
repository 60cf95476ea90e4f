// A small file can name one large shape many times over. This keeps the copies from filling the memory.
#pragma once

#include <cairn/shape.hpp>
#include <cstddef>

namespace cairn {

class CopyBudget {
public:
    static constexpr const char* kFault =
        "the shapes come to more than 512 MiB, counting each copy; share or simplify them";

    /// Counts these bytes. Returns false once the total is over 512 MiB.
    [[nodiscard]] bool spend(std::size_t bytes) {
        spent_ += bytes;
        return spent_ <= std::size_t{1} << 29;
    }

    [[nodiscard]] bool spend(const Geometry& geometry) { return spend(bytes_of(geometry)); }

    static std::size_t bytes_of(const Geometry& geometry) {
        const auto in = [](const auto& list) { return list.size() * sizeof(list[0]); };
        std::size_t bytes = sizeof(Child);
        if (const auto* hull = std::get_if<Hull>(&geometry)) bytes += in(hull->points);
        if (const auto* mesh = std::get_if<Mesh>(&geometry))
            bytes += in(mesh->vertices) + in(mesh->triangles) + in(mesh->materials) + in(mesh->triangle_materials);
        if (const auto* field = std::get_if<HeightField>(&geometry))
            bytes += in(field->heights) + in(field->materials) + in(field->cell_materials);
        if (const auto* compound = std::get_if<Compound>(&geometry)) {
            for (const Child& child : compound->children) bytes += bytes_of(child.geometry);
        }
        return bytes;
    }

private:
    std::size_t spent_ = 0;
};

}  // namespace cairn
