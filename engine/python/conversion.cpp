#include "conversion.hpp"

#include <algorithm>

namespace cairn::python {
namespace {

nb::handle value_class(const char* name) {
    return nb::getattr(nb::module_::import_("cairn._values"), name).release();
}

}  // namespace

std::string Place::text() const {
    if (outer == nullptr) return member.empty() ? "argument" : std::string(member);
    return outer->text() + (member.empty() ? "[" + std::to_string(item) + "]" : "." + std::string(member));
}

void Place::refuse(nb::handle given, const std::string& expected) const {
    const nb::str shown(nb::module_::import_("reprlib").attr("repr")(given));
    throw nb::type_error((text() + ": must be " + expected + ", but is " + shown.c_str()).c_str());
}

std::vector<std::string_view> split_names(std::string_view names) {
    std::vector<std::string_view> each;
    while (!names.empty()) {
        each.push_back(names.substr(0, names.find(',')));
        names.remove_prefix(std::min(each.back().size() + 2, names.size()));
    }
    return each;
}

ValueClass::ValueClass(const char* name, std::string_view member_names)
    : type(value_class(name)), members(split_names(member_names)) {
    for (const std::string_view member : members)
        keys.emplace_back(PyUnicode_InternFromString(std::string(member).c_str()));
}

nb::list items_of(nb::handle given, const Place& place, std::optional<std::size_t> count) {
    const bool is_plain = nb::isinstance<nb::tuple>(given) || nb::isinstance<nb::list>(given);
    const nb::object items = !is_plain && nb::hasattr(given, "tolist") ? given.attr("tolist")() : nb::borrow(given);
    if (!PySequence_Check(items.ptr()) || nb::isinstance<nb::str>(items) || (count && nb::len(items) != *count))
        place.refuse(given, count ? "a sequence of " + std::to_string(*count) : "a sequence");
    return nb::list(items);
}

std::shared_ptr<nb::object> shared_callable(nb::handle given, const Place& place) {
    if (PyCallable_Check(given.ptr()) == 0) place.refuse(given, "a function or None");
    return {new nb::object(nb::borrow(given)), [](const nb::object* callable) {
                const nb::gil_scoped_acquire gil;
                delete callable;
            }};
}

Vec3 Convert<Vec3>::read(nb::handle given, const Place& place) {
    const auto [x, y, z] = Convert<std::array<double, 3>>::read(given, place);
    return {x, y, z};
}

nb::object Convert<Vec3>::write(const Vec3& v) {
    static const nb::handle type = value_class("Vec3");
    return type(v.x, v.y, v.z);
}

Quat Convert<Quat>::read(nb::handle given, const Place& place) {
    const auto [x, y, z, w] = Convert<std::array<double, 4>>::read(given, place);
    return {x, y, z, w};
}

nb::object Convert<Quat>::write(const Quat& q) {
    static const nb::handle type = value_class("Quat");
    return type(q.x, q.y, q.z, q.w);
}

std::function<bool(BodyId)> Convert<std::function<bool(BodyId)>>::read(nb::handle given, const Place& place) {
    if (given.is_none()) return {};
    return
        [accept = shared_callable(given, place)](BodyId body) { return bool(nb::bool_((*accept)(to_python(body)))); };
}

// It is called within a step, which holds no GIL, and it must not throw.
std::function<void(LogLevel, std::string_view)> Convert<std::function<void(LogLevel, std::string_view)>>::read(
    nb::handle given, const Place& place) {
    if (given.is_none()) return {};
    return [log = shared_callable(given, place)](LogLevel level, std::string_view message) {
        const nb::gil_scoped_acquire gil;
        try {
            (*log)(to_python(level), nb::str(message.data(), message.size()));
        } catch (nb::python_error& error) {
            error.discard_as_unraisable(*log);
        }
    };
}

}  // namespace cairn::python
