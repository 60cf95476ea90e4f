// One substep of an articulation from rest, against the pivoting reference.
//
// The reference is linear, while the engine follows the joints' arcs. They differ by about the angle through which the
// links turn, so the substep is short, and the forces are large enough to reach speeds of about 1 in it. Loops
// are springs of a fixed frequency, and rigid only to a long substep, so they get one with lower speeds.
#include <cairn/cairn.hpp>

#include "stages/dense_problem.hpp"
#include "support/world.hpp"

namespace cairn::test {
namespace {

struct ArticulationDef {
    int most_loops = 0;
    bool has_motors = false, has_limits = false;
};

/// The same bodies and joints in a world and in a dense problem.
class TwinArticulation {
public:
    TwinArticulation(unsigned seed, const ArticulationDef& def, Precision precision)
        : random_(seed),
          def_(def),
          scale_(def.most_loops > 0 ? 0.003 : 1),
          h_((precision == Precision::Float || def.most_loops > 0 ? 1e-3 : 1e-6) / scale_),
          world_({.gravity = {}, .substeps = 1, .sleep = false}, precision),
          bodies_(random_bodies()),
          problem_(bodies_) {
        for (const RigBody& body : bodies_) add_pushed(body);
        const int count = int(bodies_.size());
        if (random_.below(2) == 0) join(kFixed, 0);
        for (int i = 1; i < count; ++i) join(random_.below(i), i);
        for (int left = def.most_loops > 0 ? 1 + random_.below(def.most_loops) : 0; left > 0; --left) {
            const int body = random_.below(count);
            join(random_.below(body + 1) - 1, body);
        }
    }

    /// Steps the world, and returns the most that a velocity differs from the reference's.
    double error() {
        world_.step(h_);
        std::vector<Velocity> velocities;
        for (const BodyId body : world_.bodies())
            velocities.push_back({world_.velocity(body), world_.angular_velocity(body)});
        return greatest_difference(velocities, problem_.solve().velocities) / scale_;
    }

private:
    // A motor and a limit share a row, and loops repeat rows. With less than this, rounding makes the pivoting cycle.
    static constexpr double kCompliance = 1e-7;

    std::vector<RigBody> random_bodies() {
        std::vector<RigBody> bodies(2 + random_.below(7));
        for (RigBody& body : bodies) {
            body = random_body(random_, Motion::Dynamic, random_.vector());
            body.velocity = {0.3 * scale_ * body.velocity.linear, 0.3 * scale_ * body.velocity.angular};
            body.inertia.z = std::min(body.inertia.z, body.inertia.x + body.inertia.y);
        }
        return bodies;
    }

    // The reference starts from the body's velocity, and the world has the force that would give it that.
    void add_pushed(const RigBody& body) {
        const BodyId id = world_.add(Sphere{}, {.position = body.pose.position,
                                                .rotation = body.pose.rotation,
                                                .mass = body.mass,
                                                .inertia = Inertia{body.inertia},
                                                .mask = 0});
        const Vec3 rate = unrotate(body.pose.rotation, body.velocity.angular);
        const Vec3 spin{body.inertia.x * rate.x, body.inertia.y * rate.y, body.inertia.z * rate.z};
        world_.apply_force({id, body.mass / h_ * body.velocity.linear, 1 / h_ * rotate(body.pose.rotation, spin)});
    }

    [[nodiscard]] BodyId id_of(int body) const { return body == kFixed ? BodyId{} : world_.bodies()[body]; }
    [[nodiscard]] Vec3 centre_of(int body) const { return body == kFixed ? Vec3{} : bodies_[body].pose.position; }

    void join(int a, int b) {
        if (random_.below(2) == 0) std::swap(a, b);
        const Vec3 anchor = 0.5 * (centre_of(a) + centre_of(b)) + random_.vector(0.3);
        const Quat frame = random_rotation(random_);
        std::vector<Equation> rows;  // along the frame's axes, and then about them
        for (const Vec3& u : {rotate(frame, kX), rotate(frame, kY), rotate(frame, kZ)})
            rows.push_back({a, b, {-u, cross(u, anchor - centre_of(a))}, {u, cross(anchor - centre_of(b), u)}});
        for (int k = 0; k < 3; ++k) rows.push_back({a, b, {{}, rows[k].on_a.linear}, {{}, rows[k].on_b.linear}});

        // A bit for each row that is free: a weld, a hinge, a slider, a ball, a wheel, or any.
        const std::array<int, 6> patterns{0, 0b001000, 0b000001, 0b111000, 0b011010, random_.below(64)};
        const int free = patterns[random_.below(6)];
        SixAxisJoint joint{id_of(a), id_of(b), anchor, frame};
        for (int k = 0; k < kCoordinates; ++k) {
            if ((free >> k & 1) != 0)
                (k < 3 ? joint.along[k] : joint.about[k - 3]) = add_drive(rows[k]);
            else
                problem_.add(rows[k], {0, kCompliance});
        }
        if (joint.about[2] && !joint.about[2]->limits) joint.about[2]->limits = Limits{-1, 1};
        world_.add_joint(joint);
    }

    // The joint stands at one of its limits, and is far from the other.
    Freedom add_drive(const Equation& row) {
        Freedom freedom;
        if (def_.has_motors && random_.below(3) > 0) {
            const double most = scale_ * std::pow(10, random_.between(-2, 0.5));
            freedom.motor = Motor{.speed = scale_ * random_.between(-0.5, 0.5), .max_force = most / h_};
            problem_.add(row, RowLaw{freedom.motor->speed, kCompliance}.within(-most, most));
        }
        if (def_.has_limits && random_.below(3) > 0) {
            const bool is_at_lower = random_.below(2) == 0;
            freedom.limits = is_at_lower ? Limits{0, 1} : Limits{-1, 0};
            problem_.add(row.times(is_at_lower ? 1 : -1), RowLaw{0, kCompliance}.one_sided());
        }
        return freedom;
    }

    TestRandom random_;
    ArticulationDef def_;
    double scale_, h_;  // the first is that of the speeds
    TestWorld world_;
    std::vector<RigBody> bodies_;
    DenseProblem problem_;
};

void check_articulations(const ArticulationDef& def) {
    const Precision precision = each_precision();
    if (def.most_loops > 0 && precision == Precision::Float) return;  // its rounding would swamp such low speeds
    const double tolerance = precision == Precision::Float || def.most_loops > 0 ? 5e-3 : 1e-5;
    for (unsigned seed = 0; seed < 40; ++seed) {
        CAPTURE(seed);
        TwinArticulation twin(seed, def, precision);
        CHECK(twin.error() < tolerance);
    }
}

}  // namespace

TEST_CASE("A substep of a tree gives the pivoting reference's velocities") {
    check_articulations({});
}

TEST_CASE("A substep of a figure with loops gives the pivoting reference's velocities") {
    check_articulations({.most_loops = 3});
}

TEST_CASE("A tree's motors reach their speeds or saturate as in the pivoting reference") {
    check_articulations({.has_motors = true});
}

TEST_CASE("A tree's limits push or stay slack as in the pivoting reference") {
    check_articulations({.has_limits = true});
}

TEST_CASE("A tree's motors and limits share their loads as in the pivoting reference") {
    check_articulations({.has_motors = true, .has_limits = true});
}

TEST_CASE("Motors, limits and loops share their loads as in the pivoting reference") {
    check_articulations({.most_loops = 3, .has_motors = true, .has_limits = true});
}

}  // namespace cairn::test
