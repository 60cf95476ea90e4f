// Sums the moments ∫ dV, ∫ x dV and ∫ x xᵀ dV, and diagonalises the covariance about the centre of mass by Jacobi's
// method. With the variances s along the principal axes, the inertia per kg about x is s.y + s.z, and so on.
#include "shapes/mass_properties.hpp"

namespace cairn {
namespace {

using Vector = Vector3<double>;

/// A product of inertia this small, relative to the second moments along its two axes, is noise in the points.
constexpr double kNegligibleProduct = 1e-5;
constexpr int kMaxSweeps = 32;

void add_outer_product(Matrix3<double>& sum, const Vector& v, double weight) {
    sum.x += v * (v.x * weight);
    sum.y += v * (v.y * weight);
    sum.z += v * (v.z * weight);
}

/// Rotates two axes in their plane so that the product of inertia between them vanishes. False if it was already
/// negligible.
bool jacobi_rotation(const Matrix3<double>& covariance, Vector& u, Vector& v, double negligible) {
    const double uu = dot(u, covariance * u);
    const double vv = dot(v, covariance * v);
    const double uv = dot(u, covariance * v);
    if (square(uv) <= square(negligible) * abs(uu * vv)) return false;
    const double cotangent = (vv - uu) / (2 * uv);  // of twice the angle
    const double tangent = (cotangent < 0 ? -1 : 1) / (abs(cotangent) + sqrt(square(cotangent) + 1));
    const Vector rotated = normalised(u - v * tangent);
    v = normalised(v + u * tangent);
    u = rotated;
    return true;
}

Matrix3<double> principal_axes(const Matrix3<double>& covariance) {
    Matrix3<double> axes{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    for (int sweep = 0; sweep < kMaxSweeps; ++sweep) {
        const double negligible = sweep == 0 ? kNegligibleProduct : 64 * kEpsilon<double>;
        const bool xy = jacobi_rotation(covariance, axes.x, axes.y, negligible);
        const bool yz = jacobi_rotation(covariance, axes.y, axes.z, negligible);
        const bool zx = jacobi_rotation(covariance, axes.z, axes.x, negligible);
        if (!xy && !yz && !zx) break;
    }
    return axes;
}

SolidMeasures measures_from(const Vector& origin, double volume, const Vector& first_moment,
                            Matrix3<double> second_moment) {
    const Vector centre = first_moment * (1 / volume);
    add_outer_product(second_moment, centre, -volume);

    const Matrix3<double> axes = principal_axes(second_moment);
    const auto variance = [&](const Vector& axis) { return dot(axis, second_moment * axis) / volume; };
    const Vector s{variance(axes.x), variance(axes.y), variance(axes.z)};
    return {volume, {to_quaternion(axes), origin + centre}, {s.y + s.z, s.z + s.x, s.x + s.y}};
}

}  // namespace

// Each triangle makes a tetrahedron with one apex. With corners pᵢ measured from the apex and s = Σ pᵢ, a tetrahedron
// of volume V has ∫ x dV = V·s / 4 and ∫ x xᵀ dV = V·(Σ pᵢ pᵢᵀ + s sᵀ) / 20.
SolidMeasures mass_properties(const std::vector<Vector>& points, const Surface& surface) {
    const Vector apex = points[surface[0][0]];
    double volume = 0;
    Vector first_moment{};
    Matrix3<double> second_moment{};
    for (const auto& triangle : surface) {
        const Vector a = points[triangle[0]] - apex;
        const Vector b = points[triangle[1]] - apex;
        const Vector c = points[triangle[2]] - apex;
        const Vector sum = a + b + c;
        const double piece = dot(a, cross(b, c)) / 6;
        volume += piece;
        first_moment += sum * (piece / 4);
        for (const Vector& v : {a, b, c, sum}) add_outer_product(second_moment, v, piece / 20);
    }
    return measures_from(apex, volume, first_moment, second_moment);
}

SolidMeasures mass_properties(const std::vector<SolidMeasures>& solids) {
    const Vector origin = solids[0].frame.position;
    double volume = 0;
    Vector first_moment{};
    Matrix3<double> second_moment{};
    for (const SolidMeasures& solid : solids) {
        const Vector centre = solid.frame.position - origin;
        volume += solid.volume;
        first_moment += centre * solid.volume;
        add_outer_product(second_moment, centre, solid.volume);
        for (int axis = 0; axis < 3; ++axis) {
            const double variance = dot(solid.unit_inertia, splat(0.5)) - solid.unit_inertia[axis];
            add_outer_product(second_moment, rotate(solid.frame.rotation, unit_axis<double>(axis)),
                              variance * solid.volume);
        }
    }
    return measures_from(origin, volume, first_moment, second_moment);
}

}  // namespace cairn
