// A chain swings down and comes to hang, stepped the way ODE does it: the program assembles the rows of its ball
// joints, with ERP and CFM, and the solver's kernels do the rest.
#include <cairn/lcp_solver.hpp>
#include <cstdio>

namespace {

using cairn::Vec3;

constexpr int kLinks = 10;
constexpr double kHalfLink = 0.1;
constexpr double kStep = 1.0 / 240;
constexpr double kErp = 0.2;   // the share of a joint's error that one step removes
constexpr double kCfm = 1e-6;  // metres a second for each newton
constexpr double kDrag = 2;    // newtons for each metre a second

Vec3 operator+(const Vec3& a, const Vec3& b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z};
}

Vec3 operator*(const Vec3& v, double s) {
    return {v.x * s, v.y * s, v.z * s};
}

double dot(const Vec3& a, const Vec3& b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

Vec3 cross(const Vec3& a, const Vec3& b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

// From a link's centre to its far end, which is along its own x axis.
Vec3 half_link(const cairn::LcpBody& link) {
    const cairn::Quat& q = link.rotation;
    return Vec3{1 - 2 * (q.y * q.y + q.z * q.z), 2 * (q.x * q.y + q.z * q.w), 2 * (q.x * q.z - q.y * q.w)} * kHalfLink;
}

// The velocity that a link would have after the step, if it had no joints.
Vec3 free_velocity(const cairn::LcpBody& link) {
    return link.velocity + link.force * (kStep / link.mass);
}

// Three rows hold the near end of link i to the far end of the link before it, or to the origin.
void add_ball_joint(const std::vector<cairn::LcpBody>& links, int i, std::vector<cairn::LcpRow>& rows) {
    const cairn::LcpBody& link = links[i];
    const cairn::LcpBody before = i > 0 ? links[i - 1] : cairn::LcpBody{};
    const Vec3 arm = half_link(link) * -1;
    const Vec3 arm_before = i > 0 ? half_link(before) : Vec3{};
    const Vec3 error = link.position + arm + (before.position + arm_before) * -1;
    for (const Vec3& axis : {Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}}) {
        cairn::LcpRow row{i, i - 1, axis, cross(arm, axis), axis * -1, cross(axis, arm_before)};
        const double speed = dot(row.linear_a, free_velocity(link)) + dot(row.angular_a, link.angular_velocity) +
                             dot(row.linear_b, free_velocity(before)) + dot(row.angular_b, before.angular_velocity);
        row.rhs = -kErp / kStep * dot(axis, error) - speed;
        row.cfm = kCfm / kStep;
        rows.push_back(row);
    }
}

}  // namespace

int main() {
    std::vector<cairn::LcpBody> links(kLinks, {.mass = 1, .inertia = {0.001, 0.004, 0.004}});
    for (int i = 0; i < kLinks; ++i) links[i].position = {(2 * i + 1) * kHalfLink, 0, 0};

    cairn::LcpSolver<double> solver;
    cairn::LcpResult result;
    for (int step = 0; step < 2400; ++step) {
        for (cairn::LcpBody& link : links) link.force = Vec3{0, -9.81 * link.mass, 0} + link.velocity * -kDrag;
        std::vector<cairn::LcpRow> rows;
        for (int i = 0; i < kLinks; ++i) add_ball_joint(links, i, rows);
        for (std::size_t i = 0; i < result.lambda.size(); ++i) rows[i].lambda = result.lambda[i];
        result = solver.solve(links, rows, {.sweeps = 200, .tolerance = 1e-6});
        solver.integrate(links, result.velocity_changes, kStep);
    }
    const Vec3 tip = links.back().position + half_link(links.back());
    std::printf("the tip is %.2f m down, and the hook carries %.1f N\n", -tip.y, result.lambda[1] / kStep);
}
