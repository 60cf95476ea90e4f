// The assembly and the sweep of contacts, against the pivoting reference.
//
// The reference's bounds are fixed boxes, while Coulomb's are discs whose radius is the normal impulse Λ. So it is
// given the square around each disc, with the engine's Λ as its half side, and one side facing the engine's slip. If
// the reference then finds the same Λ, and friction within the disc, its answer obeys Coulomb's law: nothing in the
// square dissipates more, so nothing in the disc does. Sliding and torsion each get the share of Λ that the engine's
// other one leaves, on the limit surface (1 + f²)·(1 + t²) = 2.
#include <algorithm>
#include <numeric>

#include "stages/dense_problem.hpp"
#include "stages/sweeps.hpp"
#include "state/constants.hpp"
#include "support/catch.hpp"

namespace cairn::test {
namespace {

struct StackDef {
    int most_points = 4;
    double open_share = 0;  // of the points
    bool resists_rolling = false;
};

// Open gaps differ by more than the width over which a point fades from the patch of friction.
double random_gap(TestRandom& random, int point, double open_share) {
    if (random.between(0, 1) < open_share) return 0.006 * (point + 1) + random.between(0, 0.0005);
    return random.below(20) == 0 ? -0.7 : random.between(-0.02, -0.001);
}

// Each body is pressed towards the one below. The lowest is static, kinematic or dynamic.
Mechanism random_stack(TestRandom& random, const StackDef& def) {
    constexpr std::array kBases{Motion::Static, Motion::Kinematic, Motion::Dynamic};
    const Vec3 up = unit(random.vector());
    Mechanism stack;
    for (int i = 0; i < 4; ++i) {
        RigBody body = random_body(random, i == 0 ? kBases[random.below(3)] : Motion::Dynamic, i * up);
        if (i > 0) body.velocity.linear = body.velocity.linear - i * random.between(0.5, 2) * up;
        if (random.below(4) == 0) body.surface_velocity = random.vector();
        stack.bodies.push_back(body);
        stack.materials.push_back({.friction = random.between(0.05, 0.9),
                                   .rolling_resistance = def.resists_rolling ? random.between(0.01, 0.3) : 0});
        if (i == 0) continue;

        RigContact contact{i, i - 1, unit(up + random.vector(0.3)), {}};
        const Vec3 across = unit(cross(contact.normal, random.vector()));
        const int points = 1 + random.below(def.most_points);
        for (int k = 0; k < points; ++k) {
            const Quat around = turn(contact.normal, 360.0 * k / points + random.between(-20, 20));
            contact.points.push_back({(i - 0.5) * up + random.between(0.3, 0.6) * rotate(around, across),
                                      random_gap(random, k, def.open_share)});
        }
        stack.contacts.push_back(contact);
    }
    return stack;
}

/// The rows of one contact in the dense problem, from the equations at the top of contact_rows.hpp.
class TextbookContact {
public:
    struct Friction {
        std::vector<int> rows;  // one, or two at right angles
        double bound = 0;
    };

    std::vector<int> normals;
    Friction sliding, torsion, rolling;
    double given_load;  // Λ

    TextbookContact(DenseProblem& problem, const Mechanism& stack, int index, const SweepCase& sweep,
                    const Swept& engine)
        : given_load(std::reduce(engine.of_contacts[index].begin(),
                                 engine.of_contacts[index].begin() + std::ssize(stack.contacts[index].points))),
          contact_(stack.contacts[index]),
          a_(stack.bodies[contact_.a]),
          b_(stack.bodies[contact_.b]) {
        for (const RigContact::Point& point : contact_.points) {
            const Equation row = along(contact_.normal, point.position);
            const double gap = point.gap + (sweep.has_moved ? kSweptSubstep * problem.starting_rate(row) : 0);
            normals.push_back(problem.add(row, normal_law(gap, problem.effective_mass(row), sweep)));
        }
        const std::span<const double> given = std::span(engine.of_contacts[index]).subspan(normals.size());
        sliding.bound = left_over(given.size() > 2 ? given[2] : 0);
        torsion.bound = left_over(std::hypot(given[0], given[1]));
        rolling.bound = given_load;
        add_friction(problem, stack.materials[contact_.a], stack.materials[contact_.b], engine.velocities);
    }

private:
    [[nodiscard]] double left_over(double used) const {
        if (!(std::abs(used) < given_load)) return 0;
        return given_load * std::sqrt(2 / (1 + std::pow(used / given_load, 2)) - 1);
    }

    [[nodiscard]] Equation along(const Vec3& u, const Vec3& point) const {
        return {
            contact_.a, contact_.b, {u, cross(point - a_.pose.position, u)}, {-u, cross(u, point - b_.pose.position)}};
    }

    [[nodiscard]] Equation about(const Vec3& u) const { return {contact_.a, contact_.b, {{}, u}, {{}, -u}}; }

    [[nodiscard]] RowLaw normal_law(double gap, double mass, const SweepCase& sweep) const {
        if (gap > 0) return sweep.leaves_open_gaps ? RowLaw{}.within(0, 0) : RowLaw{-gap / kSweptSubstep}.one_sided();
        if (sweep.relaxes) return RowLaw{}.one_sided();
        RowLaw law = b_.is_dynamic() ? soft_law(gap, mass, kContactFrequency, kContactDamping)
                                     : soft_law(gap, mass, kGroundFrequency, kGroundDamping);
        law.speed = std::min(law.speed, kMaxSeparationSpeed);
        if (contact_.points.size() == 1) law.cfm *= 0.8;  // see Block::softening
        return law.one_sided();
    }

    // Those that touch, or else the nearest.
    [[nodiscard]] std::vector<Vec3> patch() const {
        const double reach = std::max(0.0, std::ranges::min(contact_.points, {}, &RigContact::Point::gap).gap);
        std::vector<Vec3> points;
        for (const RigContact::Point& point : contact_.points) {
            if (point.gap <= reach) points.push_back(point.position);
        }
        return points;
    }

    [[nodiscard]] std::array<Vec3, 2> tangents_facing(const Vec3& slip) const {
        const Vec3 side = cross(contact_.normal, slip);
        const Vec3 across = unit(length(side) > 1e-12 ? side : cross(contact_.normal, {1, 2, 3}));
        const Vec3 facing = unit(cross(across, contact_.normal));
        return {facing, cross(contact_.normal, facing)};
    }

    void add_friction(DenseProblem& problem, const Material& of_a, const Material& of_b,
                      const std::vector<Velocity>& solved) {
        const double friction = std::sqrt(of_a.friction * of_b.friction);
        const double resistance = std::max(of_a.rolling_resistance, of_b.rolling_resistance);
        const std::vector<Vec3> points = patch();
        Vec3 middle{};
        for (const Vec3& point : points) middle = middle + point * (1.0 / points.size());
        double radius = 0;
        for (const Vec3& point : points) radius += distance(point, middle) / points.size();

        const auto add = [&](Friction& to, const Equation& row, double coefficient, double speed = 0) {
            to.rows.push_back(
                problem.add(row.times(coefficient), RowLaw{coefficient * speed}.within(-to.bound, to.bound)));
        };
        const Vec3 surface = b_.surface_velocity - a_.surface_velocity;
        const auto speed_along = [&](const Vec3& u) { return along(u, middle).rate(solved); };
        for (const Vec3& t : tangents_facing(Vec3{speed_along(kX), speed_along(kY), speed_along(kZ)} - surface))
            add(sliding, along(t, middle), friction, dot(t, surface));
        if (const double lever = std::max(friction * radius, resistance); lever > 1e-9)
            add(torsion, about(contact_.normal), lever);
        if (resistance == 0) return;
        for (const Vec3& t : tangents_facing(solved[contact_.a].angular - solved[contact_.b].angular))
            add(rolling, about(t), resistance);
    }

    const RigContact& contact_;
    const RigBody &a_, &b_;
};

/// How often the reference met each case, so that a test can show that it did.
struct ContactCases {
    struct Friction {
        int stuck = 0, slipped = 0;
    };

    int pressed = 0, unloaded = 0;
    Friction sliding, torsion, rolling;
};

void check_friction(const TextbookContact::Friction& friction, const std::vector<double>& impulses,
                    std::span<const double> of_engine, double tolerance, ContactCases::Friction& cases) {
    const auto& [rows, load] = friction;
    if (rows.empty()) return;
    const double size = std::hypot(impulses[rows[0]], rows.size() == 2 ? impulses[rows[1]] : 0);
    CHECK(size <= load + tolerance);
    CHECK_THAT(std::hypot(of_engine[0], rows.size() == 2 ? of_engine[1] : 0), near(size, tolerance));
    if (load > 0.01) ++(size < 0.999 * load ? cases.stuck : cases.slipped);
}

void check_stack(const Mechanism& stack, const SweepCase& sweep, const Swept& engine, double tolerance,
                 ContactCases& cases) {
    DenseProblem problem(stack.bodies);
    std::vector<TextbookContact> contacts;
    contacts.reserve(stack.contacts.size());
    for (int i = 0; i < std::ssize(stack.contacts); ++i) contacts.emplace_back(problem, stack, i, sweep, engine);
    const auto [impulses, velocities] = problem.solve();
    CHECK(greatest_difference(engine.velocities, velocities) < tolerance);

    for (std::size_t i = 0; i < contacts.size(); ++i) {
        const TextbookContact& contact = contacts[i];
        const std::span<const double> of_engine = engine.of_contacts[i];
        const std::size_t points = contact.normals.size();
        // An error in speed is one in impulse times a mass, and a stack weighs about 10 kg. Rounding grows with Λ.
        const double slack = tolerance * (10 + contact.given_load);
        double load = 0;
        for (std::size_t k = 0; k < points; ++k) {
            const double impulse = impulses[contact.normals[k]];
            load += impulse;
            ++(impulse > 0 ? cases.pressed : cases.unloaded);
            // Four rigid points can share a load in many ways.
            if (points < 4 || !sweep.relaxes) CHECK_THAT(of_engine[k], near(impulse, slack));
        }
        CHECK_THAT(contact.given_load, near(load, slack));
        check_friction(contact.sliding, impulses, of_engine.subspan(points), slack, cases.sliding);
        check_friction(contact.torsion, impulses, of_engine.subspan(points + 2), slack, cases.torsion);
        if (!contact.rolling.rows.empty())
            check_friction(contact.rolling, impulses, of_engine.subspan(points + 3), slack, cases.rolling);
    }
}

ContactCases check_stacks(unsigned seed, const StackDef& def, const SweepCase& sweep) {
    TestRandom random(seed);
    std::vector<Mechanism> stacks(40);
    for (Mechanism& stack : stacks) stack = random_stack(random, def);
    ContactCases cases;
    for (const SweepPath& path : kSweepPaths) {
        const std::vector<Swept> engine = sweep_to_convergence(stacks, sweep, path);
        cases = {};
        for (std::size_t i = 0; i < stacks.size(); ++i) {
            CAPTURE(path.name(), i);
            check_stack(stacks[i], sweep, engine[i], path.precision == Precision::Float ? 1e-4 : 1e-7, cases);
        }
    }
    CHECK(std::min(cases.pressed, cases.unloaded) >= 5);
    CHECK(std::min(cases.sliding.stuck, cases.sliding.slipped) >= 5);
    return cases;
}

}  // namespace

TEST_CASE("Soft sweeps of contacts with one to four points converge to the pivoting reference's answer") {
    const ContactCases cases = check_stacks(1, {}, {});
    CHECK(std::min(cases.torsion.stuck, cases.torsion.slipped) >= 5);
}

TEST_CASE("Relaxing sweeps of contacts converge to the pivoting reference's answer for rigid ones") {
    const ContactCases cases = check_stacks(2, {}, {.relaxes = true});
    CHECK(std::min(cases.torsion.stuck, cases.torsion.slipped) >= 5);
}

TEST_CASE("An open gap of a contact may close within the substep and no more, as in the pivoting reference") {
    check_stacks(3, {.open_share = 0.5}, {.relaxes = GENERATE(false, true)});
}

TEST_CASE("A contact's gaps follow the bodies' motion since the step began, as in the pivoting reference") {
    check_stacks(4, {.open_share = 0.3}, {.relaxes = GENERATE(false, true), .has_moved = true});
}

TEST_CASE("The last substep solves a contact as the pivoting reference does without its open points") {
    check_stacks(5, {.open_share = 0.3}, {.relaxes = GENERATE(false, true), .leaves_open_gaps = true});
}

// Two rigid points resist rolling too, which would leave the impulses with many answers.
TEST_CASE("Rolling resistance holds or gives way as in the pivoting reference") {
    const bool relaxes = GENERATE(false, true);
    const ContactCases cases =
        check_stacks(6, {.most_points = relaxes ? 1 : 4, .resists_rolling = true}, {.relaxes = relaxes});
    CHECK(std::min(cases.rolling.stuck, cases.rolling.slipped) >= 5);
    CHECK(std::min(cases.torsion.stuck, cases.torsion.slipped) >= 5);
}

}  // namespace cairn::test
