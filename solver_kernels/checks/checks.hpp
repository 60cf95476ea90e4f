// The checks that public calls make of their arguments. Each throws Error::Kind::BadInput, naming the field.
#pragma once

#include <cairn/error.hpp>
#include <cairn/vec3.hpp>
#include <string>
#include <string_view>

#include "math/rotation.hpp"

namespace cairn::check {

/// Above any position, speed or rate that makes sense. Products of a few such numbers still fit in a float.
inline constexpr double kLargest = 1e9;

/// Throws, with the message "field: fault".
[[noreturn]] void refuse(std::string_view field, const std::string& fault);

/// The shortest text that reads back as the same number.
[[nodiscard]] std::string text(double value);

/// These return the value that they have checked. NaN never passes.
double within(std::string_view field, double value, double low, double high);
Vector3<double> vector(std::string_view field, const Vec3& v, double largest = kLargest);
/// The solver squares inverse masses and inverse times, perhaps in float, which sets their ranges.
inline double mass(std::string_view field, double kilograms) {
    return within(field, kilograms, 1e-12, 1e15);
}
inline double time_step(double seconds) {
    return within("time_step", seconds, 1e-9, 1e3);
}
/// These two give a result of unit length.
Vector3<double> direction(std::string_view field, const Vec3& v);
Quaternion<double> rotation(std::string_view field, const Quat& q);

/// Calls work(). If that throws BadInput, puts "list[index]." in front of the field that the error names.
template <class Work>
auto item(std::string_view list, std::size_t index, const Work& work) {
    try {
        return work();
    } catch (const Error& error) {
        if (error.kind() != Error::Kind::BadInput) throw;
        throw Error(error.kind(), std::string(list) + '[' + std::to_string(index) + "]." + error.what());
    }
}

}  // namespace cairn::check

namespace cairn {

/// From the kernels' types to those of the public headers.
template <class T>
Vec3 to_public(const Vector3<T>& v) {
    return {v.x, v.y, v.z};
}

template <class T>
Quat to_public(const Quaternion<T>& q) {
    return {q.x, q.y, q.z, q.w};
}

}  // namespace cairn
