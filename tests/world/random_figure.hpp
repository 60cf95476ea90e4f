// Seeded figures with every kind of joint and drive, and what the laws of motion need measured on them.
#pragma once

#include <string>

#include "support/random.hpp"
#include "support/world.hpp"

namespace cairn::test {

enum class FigureLoops {
    None,   ///< Gears and custom joints count as loops.
    Few,    ///< Few enough to be solved directly.
    Dense,  ///< So many that the joints are soft.
};

/// Each has what those before it have.
enum class FigureDrives {
    Lossless,  ///< Armature, and springs that are slow enough for the steps to follow.
    Passive,   ///< Limits, ropes, springs up to 1e9, dampers, friction, speed limits and brakes.
    Powered,   ///< Motors, servos and forces.
};

struct FigureDef {
    FigureLoops loops = FigureLoops::None;
    FigureDrives drives = FigureDrives::Passive;
    bool is_anchored = false;
    bool has_floor = false;
    bool has_gears = true;  ///< And custom joints, if it has loops.
    double damping = 0;     ///< Of each body.
    JointOptions anchor_options{};
};

/// Boxes from thin rods to blocks, which collide only with the floor. Each starts with a velocity of its own.
class RandomFigure {
public:
    /// How far joints are from what they allow.
    struct Gap {
        double metres = 0, radians = 0;
    };

    RandomFigure(TestWorld& world, unsigned seed, const FigureDef& def);

    [[nodiscard]] double spring_energy() const;
    [[nodiscard]] double armature_energy() const;
    /// The worst of its locked axes, limits and gears.
    [[nodiscard]] Gap widest_gap() const;
    /// Its joints, for the message of a failed check.
    [[nodiscard]] const std::string& description() const { return description_; }

private:
    /// The geometry of a joint, as the test knows it.
    struct Joined {
        JointId id;
        BodyId a, b;
        Quat frame_a, frame_b;   // in the bodies' frames
        unsigned locked_travel;  // a bit for each axis of the frame
        unsigned locked_turn;    // likewise
        std::optional<double> cone{}, rod_length{};
    };

    struct Driven {
        JointId id;
        Axis axis;
        bool is_angle;
        Freedom freedom;
    };

    /// Where a joint goes, and the least mass and moment of inertia of its bodies.
    struct Site {
        BodyId a, b;
        Vec3 anchor_a, anchor_b;  // all but a distance joint use b's
        Quat frame;
        double mass, moment;
    };

    bool one_in(int count) { return random_.below(count) == 0; }
    double between_powers(double low, double high);
    Quat any_rotation();
    [[nodiscard]] bool is_lossless() const { return def_.drives == FigureDrives::Lossless; }
    [[nodiscard]] Pose pose_of(BodyId body) const { return body == BodyId{} ? Pose{} : world_.pose(body); }

    void add_link(BodyId parent, bool is_joined);
    void add_loop();
    void add_gear();
    void add_custom_joint();
    void add_floor();
    Vec3 point_on(BodyId body);
    Site site_between(BodyId a, BodyId b, const Vec3& on_a, const Vec3& on_b);

    void join(const Site& site, const JointOptions& options = {});
    JointDef ball(const Site& site, Joined& joined);
    JointDef distance_joint(const Site& site, Joined& joined);
    JointDef wheel(const Site& site, Joined& joined);
    JointDef six_axis(const Site& site, Joined& joined);
    Freedom any_freedom(double inertia, double range, bool needs_bounds, double start = 0);
    Spring any_spring(double inertia, double start);

    TestWorld& world_;
    TestRandom random_;
    FigureDef def_;
    std::vector<Vec3> half_extents_;  // by BodyId::index
    std::vector<Joined> joints_;
    std::vector<Driven> drives_;
    std::vector<JointId> gearable_;
    std::vector<GearJoint> gears_;
    std::string description_;
};

}  // namespace cairn::test
