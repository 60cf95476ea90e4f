// Six cars lap a circuit that has kerbs, gravel traps and a jump. The player may take the wheel of the last one.
#include <algorithm>
#include <array>
#include <cmath>

#include "scenes/parts.hpp"
#include "scenes/road_car.hpp"

namespace cairn::scenes {
namespace {

/// The circuit is cut into this many sections, of about 2 m each.
constexpr int kSections = 160;
constexpr int kCrest = 40;
constexpr int kStartLine = 124;
constexpr double kRoadHeight = 0.1;
constexpr std::array kCarColours{kRed, kYellow, kTeal, paint(0x5886C6), paint(0xF0E4CE), paint(0xA070C8)};

enum Covering : std::uint8_t { Asphalt, WhitePaint, RedPaint, Gravel, Grass };

/// A tyre's friction is multiplied by these.
std::vector<Material> coverings() {
    const auto covering = [](double friction, std::uint32_t colour) {
        return Material{.friction = friction, .friction_rule = Combine::Product, .id = material_paint(colour)};
    };
    return {covering(0.9, 0x55585F), covering(0.8, 0xF0F0EA), covering(0.8, 0xD8483C), covering(0.45, 0xD2BE96),
            covering(0.35, 0x86A866)};
}

/// The middle of the road, on the level. Sections go on round the circuit, in both directions.
Vec3 centre_line(int section) {
    const double angle = 2 * kPi * ((section % kSections + kSections) % kSections) / kSections;
    return {55 * cosine(angle), 0, 36 * sine(angle) + 8 * cosine(2 * angle)};
}

Vec3 direction_at(int section) {
    return normalised(centre_line(section + 1) - centre_line(section - 1));
}

/// A point of the road, `offset` metres to the right of its middle. A long ramp leads to the crest, and a short one
/// down.
Vec3 road_at(int section, double offset) {
    const int past_crest = section % kSections - kCrest;
    const double jump = std::max(0.0, 1 - (past_crest < 0 ? -past_crest / 6.0 : past_crest / 4.0));
    return centre_line(section) + offset * cross(direction_at(section), kY) + (kRoadHeight + jump) * kY;
}

/// Standing on the road, and facing along it.
Pose car_pose(int section, double offset) {
    const Vec3 halfway = normalised(kX + direction_at(section));
    const Quat heading = halfway == Vec3{} ? Quat{0, 1, 0, 0} : Quat{0, -halfway.z, 0, halfway.x};
    return {road_at(section, offset) + kRideHeight * kY, heading};
}

Mesh circuit() {
    // Across the track: a verge that slopes into the ground, gravel, a kerb, the road, and the same again.
    constexpr std::array kEdges{-11.5, -9.0, -5.9, -5.0, 5.0, 5.9, 9.0, 11.5};
    constexpr std::uint32_t kAcross = kEdges.size();
    Mesh mesh{.materials = coverings()};
    for (int section = 0; section < kSections; ++section) {
        const Covering kerb = section % 2 ? RedPaint : WhitePaint;
        const Covering road = section == kStartLine ? WhitePaint : Asphalt;
        const std::array strips{Grass, Gravel, kerb, road, kerb, Gravel, Grass};
        for (std::uint32_t edge = 0; edge < kAcross; ++edge) {
            Vec3 vertex = road_at(section, kEdges[edge]);
            if (edge == 0 || edge + 1 == kAcross) vertex.y = -0.05;
            if (std::abs(kEdges[edge]) == 5.9) vertex.y += 0.05;
            mesh.vertices.push_back(rounded(vertex));
            if (edge + 1 == kAcross) continue;
            const std::uint32_t here = section * kAcross + edge;
            const std::uint32_t next = (section + 1) % kSections * kAcross + edge;
            mesh.triangles.insert(mesh.triangles.end(), {{here, here + 1, next}, {here + 1, next + 1, next}});
            mesh.triangle_materials.insert(mesh.triangle_materials.end(), 2, strips[edge]);
        }
    }
    return mesh;
}

double lane_of(std::size_t car) {
    return car % 2 ? 2.2 : -2.2;
}

/// The scene's joints are the vehicles, with the player's first.
class Racers : public Pilot {
public:
    explicit Racers(const World& world) {
        for (const JointId vehicle : world.joints()) cars_.push_back({vehicle, world.joint_state(vehicle).body_a});
        for (int section = 0; section < kSections; ++section) line_.push_back(centre_line(section));
    }

    void steer(World& world, const Stick& stick, double time_step) override {
        taken_ = taken_ || stick.forward != 0 || stick.right != 0 || stick.jump;
        for (std::size_t index = 0; index < cars_.size(); ++index) {
            const bool is_played = index == 0 && taken_;
            world.set_controls(cars_[index].vehicle, is_played ? play(world, stick, time_step) : drive(world, index));
            rescue(world, index, is_played, time_step);
        }
    }

    [[nodiscard]] BodyId body() const override { return cars_[0].chassis; }
    [[nodiscard]] std::unique_ptr<Pilot> clone() const override { return std::make_unique<Racers>(*this); }

private:
    struct Car {
        JointId vehicle;
        BodyId chassis;
        double seconds_stuck = 0;
    };

    [[nodiscard]] int nearest_section(const Vec3& place) const {
        const auto distance = [&](const Vec3& point) { return dot(point - place, point - place); };
        return static_cast<int>(std::ranges::min_element(line_, {}, distance) - line_.begin());
    }

    /// The highest from which a car can brake for each bend ahead: v² = cornering · radius + 2 · braking · distance.
    [[nodiscard]] double safe_speed(int section, double cornering) const {
        constexpr double kTopSpeed = 22;
        constexpr double kBraking = 5;
        double speed = kTopSpeed;
        double distance = 0;
        for (int ahead = section; ahead < section + 20; ++ahead) {
            const Vec3 first = line_[(ahead + 1) % kSections] - line_[ahead % kSections];
            const Vec3 second = line_[(ahead + 2) % kSections] - line_[(ahead + 1) % kSections];
            const double radius = length(first) / std::max(length(normalised(second) - normalised(first)), 1e-6);
            speed = std::min(speed, std::sqrt(cornering * radius + 2 * kBraking * distance));
            distance += length(first);
        }
        return speed;
    }

    /// Pure pursuit: it steers along the arc that meets its lane a little way ahead, whose curvature is 2·y / d².
    [[nodiscard]] VehicleControls drive(const World& world, std::size_t index) const {
        const Pose pose = world.pose(cars_[index].chassis);
        const double speed = length(world.velocity(cars_[index].chassis));
        const int section = nearest_section(pose.position);
        const Vec3 aim = inverse(pose) * road_at(section + 3 + static_cast<int>(speed / 6), lane_of(index));
        const double curvature = -2 * aim.z / std::max(dot(aim, aim), 1.0);

        // Cars further back on the grid corner harder, so that they catch up. Each keeps its distance in its lane.
        double wanted = safe_speed(section, 8 - 0.3 * index);
        for (const Car& other : cars_) {
            const Vec3 seen = inverse(pose) * world.position(other.chassis);
            if (other.chassis != cars_[index].chassis && seen.x > 0 && std::abs(seen.z) < 2.2)
                wanted = std::min(wanted, length(world.velocity(other.chassis)) + seen.x - 7);
        }
        return {.throttle = std::clamp(wanted - speed, 0.0, 1.0),
                .brake = std::clamp((speed - wanted) / 3, 0.0, 1.0),
                .steering = std::clamp(curvature * kWheelbase / kSteeringLock, -1.0, 1.0)};
    }

    VehicleControls play(const World& world, const Stick& stick, double time_step) {
        constexpr double kSteeringRate = 3;
        const double speed = dot(world.velocity(body()), world.rotation(body()) * kX);
        // Less lock at speed keeps the front tyres near their peak.
        const double wanted = -stick.right / (1 + std::abs(speed) / 8);
        steering_ += std::clamp(wanted - steering_, -kSteeringRate * time_step, kSteeringRate * time_step);
        const bool brakes = stick.jump || stick.forward * speed < -1;
        return {.throttle = brakes ? 0 : stick.forward, .brake = brakes ? 1.0 : 0.0, .steering = steering_};
    }

    /// Puts a car back on the road once it has been overturned, or has failed to get going, for a while.
    void rescue(World& world, std::size_t index, bool is_played, double time_step) {
        constexpr double kPatience = 4;
        Car& car = cars_[index];
        const Pose pose = world.pose(car.chassis);
        const bool is_off_road = length(pose.position - line_[nearest_section(pose.position)]) > 5;
        const bool is_stranded = !is_played && is_off_road && length(world.velocity(car.chassis)) < 1;
        car.seconds_stuck = is_stranded || (pose.rotation * kY).y < 0.3 ? car.seconds_stuck + time_step : 0;
        if (car.seconds_stuck < kPatience) return;
        world.teleport(car.chassis, car_pose(nearest_section(pose.position), lane_of(index)));
        world.set_velocity(car.chassis, {});
    }

    std::vector<Car> cars_;
    std::vector<Vec3> line_;  ///< centre_line of each section.
    double steering_ = 0;     ///< The player's.
    bool taken_ = false;
};

}  // namespace

Scene race_track() {
    Scene scene{.steps = 1500};
    add_ground(scene);
    scene.bodies[0].material = coverings()[Grass];
    scene.bodies[0].def.user_data = paint(0x86A866);
    add_static_body(scene, add_shape(scene, "circuit", circuit()), {});
    const std::size_t bodywork = add_shape(scene, "car", road_car_bodywork());
    VehicleJoint wheels = road_car_wheels();
    wheels.controls.handbrake = 1;
    for (std::size_t car = 0; car < kCarColours.size(); ++car) {
        const int section = kStartLine - 2 * static_cast<int>(kCarColours.size() - car);
        scene.bodies[add_road_car(scene, bodywork, car_pose(section, lane_of(car)), wheels)].def.user_data =
            kCarColours[car];
    }
    return scene;
}

std::unique_ptr<Pilot> race_track_pilot(World& world, const Scene& /*scene*/) {
    return std::make_unique<Racers>(world);
}

}  // namespace cairn::scenes
