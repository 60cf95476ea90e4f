// The sweep of joints and their drives, against the pivoting reference.
#include <algorithm>
#include <deque>

#include "stages/posed_joint.hpp"
#include "stages/sweeps.hpp"
#include "state/constants.hpp"
#include "support/catch.hpp"

namespace cairn::test {
namespace {

constexpr unsigned kSpringBit = 1U << kSpringRow, kMotorBit = 1U << kMotorRow;
constexpr unsigned kLimitBits = 1U << kLowerRow | 1U << kUpperRow;

struct ChainDef {
    std::vector<JointHeader> forms;
    unsigned drive_rows = 0;  // of each free coordinate
    bool has_servos = false;
};

struct Chain {
    Mechanism mechanism;
    std::vector<std::array<Equation, kCoordinates>> equations;  // for each joint
};

// Each limit may be far off, about to be reached, or passed.
Drive<double> random_drive(TestRandom& random, double position, bool is_servo) {
    const double near_gap = random.between(-0.02, 0.03);
    const bool is_near_lower = random.below(2) == 0;
    return {.lower = position - (is_near_lower ? near_gap : 0.5),
            .upper = position + (is_near_lower ? 0.5 : near_gap),
            .goal = is_servo ? position + random.between(-0.019, 0.019) : random.between(-2, 2),
            .motor_force = std::pow(10, random.between(0.5, 2.5)),
            .is_servo = double(is_servo),
            .stiffness = std::pow(10, random.between(1, 4.5)),
            .damping = random.between(0, 20),
            .target = position + random.between(-0.1, 0.1),
            .speed = random.between(-1, 1),
            .spring_force = std::pow(10, random.between(0.5, 3))};
}

bool can_be_driven(const JointHeader& header, int coordinate) {
    if (header.locks(coordinate) || header.kind == JointKind::Point) return false;
    if (header.kind == JointKind::Distance) return coordinate == kAlongX;
    return header.kind != JointKind::Cone || coordinate != kElevation;
}

// Three dynamic bodies, which hang from the world or from a body of any motion. Either end of a joint may be its a.
Chain random_chain(TestRandom& random, const ChainDef& def) {
    constexpr std::array kRoots{Motion::Static, Motion::Kinematic, Motion::Dynamic};
    Chain chain;
    std::vector<RigBody>& bodies = chain.mechanism.bodies;
    bodies.push_back(random_body(random, kRoots[random.below(3)]));
    for (int i = 1; i < 4; ++i) {
        bodies.push_back(random_body(random, Motion::Dynamic, bodies.back().pose.position + random.vector(0.5)));
        const int parent = i == 1 && random.below(4) == 0 ? kFixed : i - 1;
        const JointHeader& form = def.forms[random.below(int(def.forms.size()))];
        const JointHeader header = random.below(2) == 0 ? joining(form, parent, i) : joining(form, i, parent);
        PosedJoint posed(random, bodies, header, random_position(random, header, 0.02));
        for (int k = 0; k < kCoordinates; ++k) {
            if (!can_be_driven(header, k)) continue;
            posed.joint.header.drive_rows |= def.drive_rows << kDriveRows * k;
            posed.joint.drives[k] = random_drive(random, posed.equations[k].gap, def.has_servos);
        }
        chain.mechanism.joints.push_back(posed.joint);
        chain.equations.push_back(posed.equations);
    }
    return chain;
}

/// How often the reference found each DriveRow's impulse at a bound, and between its bounds.
struct DriveCases {
    std::array<int, kDriveRows> at_bound{}, between{};
};

/// A chain's rows in the dense problem, in the order that the joints' blocks have them.
///
/// Rigid rows are just the textbook's. A soft joint is one spring in all its locked coordinates, with their matrix of
/// effective masses, while the reference takes one compliance for each row. So it is given combinations of those rows
/// that do not couple. Any such set gives the same answer, and these are made in the opposite order to the engine's.
class TextbookChain {
public:
    /// Relaxing sweeps keep the springs' impulses from the soft ones.
    TextbookChain(const Chain& chain, const TextbookChain* soft) : problem_(chain.mechanism.bodies), soft_(soft) {
        for (std::size_t i = 0; i < chain.equations.size(); ++i) add(chain.mechanism.joints[i], chain.equations[i]);
        solution_ = problem_.solve();
    }

    /// An error in speed is one in impulse times a mass, and a chain weighs about 10 kg. The soft impulses of locked
    /// rows are along other directions here, so only their effect is compared.
    void check(const Swept& engine, double tolerance) const {
        CHECK(greatest_difference(engine.velocities, solution_.velocities) < tolerance);
        std::vector<double> impulses;
        for (const std::vector<double>& own : engine.of_joints) impulses.insert(impulses.end(), own.begin(), own.end());
        REQUIRE(impulses.size() == rows_.size());
        for (std::size_t i = 0; i < rows_.size(); ++i) {
            const double expected = solution_.impulses[i];
            if (is_rigid() || rows_[i].kind != kLockedRow)
                CHECK_THAT(impulses[i], near(expected, tolerance * (10 + std::abs(expected))));
        }
    }

    void count(DriveCases& cases) const {
        for (std::size_t i = 0; i < rows_.size(); ++i) {
            const auto& [kind, law] = rows_[i];
            const bool is_between = law.lower < solution_.impulses[i] && solution_.impulses[i] < law.upper;
            if (kind != kLockedRow) ++(is_between ? cases.between : cases.at_bound)[kind];
        }
    }

private:
    static constexpr int kLockedRow = kDriveRows;
    static constexpr double kH = kSweptSubstep;

    struct Added {
        int kind;  // a DriveRow, or kLockedRow
        RowLaw law;
    };

    [[nodiscard]] bool is_rigid() const { return soft_ != nullptr; }

    void add(int kind, const Equation& row, const RowLaw& law) {
        problem_.add(row, law);
        rows_.push_back({kind, law});
    }

    [[nodiscard]] Equation uncoupled(Equation row, const std::vector<Equation>& others) const {
        for (const Equation& other : others)
            row = row.plus(other.times(-problem_.coupling(row, other) * problem_.effective_mass(other)));
        return row;
    }

    [[nodiscard]] RowLaw closing(const Equation& row, double gap) const {
        return is_rigid() ? RowLaw{} : soft_law(gap, problem_.effective_mass(row), kFirmFrequency, kJointDamping);
    }

    void add(const RigJoint& joint, const std::array<Equation, kCoordinates>& equations) {
        std::vector<Equation> locked;
        for (int k = 0; k < kCoordinates; ++k) {
            const int coordinate = is_rigid() ? k : kCoordinates - 1 - k;
            if (!joint.header.locks(coordinate)) continue;
            locked.push_back(is_rigid() ? equations[coordinate] : uncoupled(equations[coordinate], locked));
            add(kLockedRow, locked.back(), closing(locked.back(), locked.back().gap));
        }
        // A drive moves the bodies only in ways that the locked rows allow.
        for (int k = 0; k < kCoordinates; ++k) {
            if (const unsigned kinds = joint.header.drive_rows_of(k); kinds != 0)
                add_drive(kinds, joint.drives[k], is_rigid() ? equations[k] : uncoupled(equations[k], locked),
                          equations[k].gap);
        }
    }

    // From the equations at the top of drive_step.hpp.
    void add_drive(unsigned kinds, const Drive<double>& drive, const Equation& row, double position) {
        const auto has = [&](int kind) { return (kinds >> kind & 1) != 0; };
        const auto limit = [&](double gap) { return (gap > 0 ? RowLaw{-gap / kH} : closing(row, gap)).one_sided(); };
        if (has(kSpringRow)) add(kSpringRow, row, spring_law(drive, row, position));
        if (has(kMotorRow)) {
            const RowLaw law = drive.is_servo > 0 ? closing(row, position - drive.goal) : RowLaw{drive.goal};
            add(kMotorRow, row, law.within(-kH * drive.motor_force, kH * drive.motor_force));
        }
        if (has(kLowerRow)) add(kLowerRow, row, limit(position - drive.lower));
        if (has(kUpperRow)) add(kUpperRow, row.times(-1), limit(drive.upper - position));
    }

    // λ = −h·k·(C + θ·h·Ċ) − h·c·(Ċ − speed), with θ = (h·ω)² up to 1.
    [[nodiscard]] RowLaw spring_law(const Drive<double>& drive, const Equation& row, double position) const {
        if (is_rigid()) {
            const double kept = soft_->solution_.impulses[rows_.size()];
            return RowLaw{}.within(kept, kept);
        }
        const double theta = std::min(kH * kH * drive.stiffness / problem_.effective_mass(row), 1.0);
        const double per_rate = kH * (theta * kH * drive.stiffness + drive.damping);
        const double at_rest = kH * (drive.stiffness * (drive.target - position) + drive.damping * drive.speed);
        return {at_rest / per_rate, 1 / per_rate, -kH * drive.spring_force, kH * drive.spring_force};
    }

    DenseProblem problem_;
    const TextbookChain* soft_;
    std::vector<Added> rows_;
    DenseProblem::Solution solution_;
};

// Soft sweeps alone, and then with relaxing ones after them.
void check_chains(unsigned seed, const ChainDef& def) {
    TestRandom random(seed);
    std::vector<Mechanism> mechanisms;
    std::deque<TextbookChain> soft, relaxed;
    DriveCases cases;
    for (int i = 0; i < 32; ++i) {
        const Chain chain = random_chain(random, def);
        mechanisms.push_back(chain.mechanism);
        relaxed.emplace_back(chain, &soft.emplace_back(chain, nullptr));
        soft.back().count(cases);
    }
    for (int kind = 0; kind < kDriveRows; ++kind) {
        CAPTURE(kind);
        if ((def.drive_rows >> kind & 1) != 0) CHECK(std::min(cases.at_bound[kind], cases.between[kind]) >= 5);
    }

    for (const bool relaxes : {false, true}) {
        for (const SweepPath& path : kSweepPaths) {
            const std::vector<Swept> engine =
                sweep_to_convergence(mechanisms, {.relaxes = relaxes, .repeats = 700}, path);
            for (std::size_t i = 0; i < engine.size(); ++i) {
                CAPTURE(relaxes, path.name(), i);
                (relaxes ? relaxed : soft)[i].check(engine[i], path.precision == Precision::Float ? 1e-4 : 1e-7);
            }
        }
    }
}

ChainDef driven_chain(unsigned drive_rows, bool has_servos = false) {
    return {{kHingeForm, kSliderForm, kRopeForm, kConeForm, kWheelForm}, drive_rows, has_servos};
}

}  // namespace

TEST_CASE("Sweeps of ball joints and rods converge to the pivoting reference's answer") {
    check_chains(1, {{kBallForm, kRodForm}});
}

TEST_CASE("Sweeps of hinges, sliders, welds and wheels converge to the pivoting reference's answer") {
    check_chains(2, {{kHingeForm, kSliderForm, kWeldForm, kWheelForm}});
}

TEST_CASE("A joint's limits push or stay slack as in the pivoting reference") {
    check_chains(3, driven_chain(kLimitBits));
}

TEST_CASE("A motor reaches its speed or saturates as in the pivoting reference") {
    check_chains(4, driven_chain(kMotorBit));
}

TEST_CASE("A servo near its target holds it or saturates as in the pivoting reference") {
    check_chains(5, driven_chain(kMotorBit, true));
}

TEST_CASE("A spring gives the pivoting reference's impulse, and keeps it through the relaxing sweeps") {
    check_chains(6, driven_chain(kSpringBit));
}

TEST_CASE("A spring, a motor and limits on one coordinate share its load as in the pivoting reference") {
    check_chains(7, driven_chain(kSpringBit | kMotorBit | kLimitBits));
}

}  // namespace cairn::test
