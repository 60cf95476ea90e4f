// The argument checks of checks.hpp, and the wording of their errors.
#include "checks/checks.hpp"

#include <algorithm>
#include <array>
#include <charconv>

namespace cairn::check {
namespace {

// The largest magnitude among coordinates that must be finite and not all zero. Dividing by it before normalising keeps
// the squares in range.
double largest_of(std::string_view field, std::initializer_list<double> coordinates) {
    double largest = 0;
    for (const double coordinate : coordinates) {
        if (!std::isfinite(coordinate)) refuse(field, "must be finite, but has " + text(coordinate));
        largest = std::max(largest, abs(coordinate));
    }
    if (largest == 0) refuse(field, "must not be all zeros");
    return largest;
}

}  // namespace

void refuse(std::string_view field, const std::string& fault) {
    throw Error(Error::Kind::BadInput, std::string(field) + ": " + fault);
}

std::string text(double value) {
    std::array<char, 32> digits{};
    return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr};
}

double within(std::string_view field, double value, double low, double high) {
    if (value >= low && value <= high) return value;
    refuse(field, "must be from " + text(low) + " to " + text(high) + ", but is " + text(value));
}

Vector3<double> vector(std::string_view field, const Vec3& v, double largest) {
    for (const double coordinate : {v.x, v.y, v.z}) {
        if (!(abs(coordinate) <= largest)) {
            refuse(field, "must be finite and within ±" + text(largest) + ", but has " + text(coordinate));
        }
    }
    return vector_cast<double>(v);
}

Vector3<double> direction(std::string_view field, const Vec3& v) {
    return normalised(divide_each(vector_cast<double>(v), splat(largest_of(field, {v.x, v.y, v.z}))));
}

Quaternion<double> rotation(std::string_view field, const Quat& q) {
    const double largest = largest_of(field, {q.x, q.y, q.z, q.w});
    return normalised(Quaternion<double>{q.x / largest, q.y / largest, q.z / largest, q.w / largest});
}

}  // namespace cairn::check
