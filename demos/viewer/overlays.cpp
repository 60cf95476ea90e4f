#include "viewer/overlays.hpp"

#include <algorithm>
#include <cairn/debug_lines.hpp>
#include <cairn/vec3_math.hpp>

namespace cairn::viewer {
namespace {

Srgb from_debug(const Colour& colour) {
    return {colour[0], colour[1], colour[2]};
}

void add_cross(std::vector<LineEnd>& lines, const Vec3& point, double size, Srgb colour) {
    for (const Vec3& arm : {Vec3{size, 0, 0}, Vec3{0, size, 0}, Vec3{0, 0, size}})
        add_line(lines, point - arm, point + arm, colour);
}

/// Forces span many powers of ten, so a line's length goes as the square root of its share of the largest.
void add_forces(std::vector<LineEnd>& lines, const std::vector<Contact>& contacts, double longest) {
    double largest = 0;
    for (const Contact& contact : contacts) largest = std::max(largest, contact.normal_force);
    const auto add = [&](const Vec3& point, const Vec3& force, const Colour& colour) {
        const double divisor = std::sqrt(largest * length(force));
        if (divisor > 0) add_line(lines, point, point + longest / divisor * force, from_debug(colour));
    };
    for (const Contact& contact : contacts) {
        add(contact.point, contact.normal_force * contact.normal, debug_colour::kNormalForce);
        add(contact.point, contact.friction_force, debug_colour::kFriction);
    }
}

/// Joins each contact to its dynamic bodies. No two lines of one colour meet at a body, unless it is a hub.
void add_solver_colours(std::vector<LineEnd>& lines, const World& world, const std::vector<Contact>& contacts) {
    for (const Contact& contact : contacts) {
        for (const BodyId body : {contact.a, contact.b}) {
            if (!world.contains(body)) continue;
            const MassProperties mass = world.mass_properties(body);
            if (mass.mass > 0)
                add_line(lines, contact.point, world.pose(body) * mass.centre, distinct_colour(contact.colour));
        }
    }
}

}  // namespace

void add_line(std::vector<LineEnd>& lines, const Vec3& from, const Vec3& to, Srgb colour) {
    for (const Vec3& end : {from, to}) {
        lines.push_back({{static_cast<float>(end.x), static_cast<float>(end.y), static_cast<float>(end.z)}, colour});
    }
}

std::vector<LineEnd> overlay_lines(const World& world, const Display& display, double scale) {
    using enum Overlay;
    std::vector<LineEnd> lines;
    if (display.shows(Bounds) || display.shows(Joints)) {
        const DebugView view{
            .shapes = false, .bounds = display.shows(Bounds), .joints = display.shows(Joints), .cross_size = scale / 4};
        for (const DebugLine& line : debug_lines(world, view))
            add_line(lines, line.from, line.to, from_debug(line.colour));
    }
    if (!display.shows(Contacts) && !display.shows(Forces) && !display.shows(Colours)) return lines;
    const std::vector<Contact> contacts = world.contacts();
    if (display.shows(Colours)) add_solver_colours(lines, world, contacts);
    if (display.shows(Forces)) add_forces(lines, contacts, 4 * scale);
    if (display.shows(Contacts)) {
        for (const Contact& contact : contacts)
            add_cross(lines, contact.point, scale / 4, from_debug(debug_colour::kContact));
    }
    return lines;
}

}  // namespace cairn::viewer
