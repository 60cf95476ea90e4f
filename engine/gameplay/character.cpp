#include <cairn/character.hpp>
#include <type_traits>

#include "api/transaction.hpp"
#include "checks/checks.hpp"
#include "checks/memory.hpp"
#include "compute/float_mode.hpp"
#include "gameplay/character_move.hpp"

namespace cairn {
namespace {

static_assert(std::is_trivially_copyable_v<Character>);

constexpr double kMaxSlope = 1.48;  // 85°. The downward cast of find_ground is too short for a steeper floor.
constexpr double kMaxCharacterSpeed = 1e4;
constexpr check::Size kQueryMemory{" for what is around a character"};

CharacterDef checked(CharacterDef def) {
    check::vector("position", def.position);
    def.up = to_public(check::direction("up", def.up));
    check::within("radius", def.radius, 0.01, 100);
    check::within("height", def.height, 2 * def.radius, 1000);
    check::within("max_slope", def.max_slope, 0, kMaxSlope);
    check::within("step_height", def.step_height, 0, 1000);
    check::within("mass", def.mass, 0, check::kLargest);
    check::within("push_force", def.push_force, 0, check::kLargest);
    check::within("grip", def.grip, 0, check::kLargest);
    return def;
}

}  // namespace

Character::Character(World& world, const CharacterDef& def) : state_{.position = def.position} {
    const StandardFloatMode mode;
    if (world.in_batch()) check::refuse("world", "a batch can't hold a character");
    def_ = checked(def);
    const Transaction transaction(world);
    shape_ = add_capsule(world, def_);
    body_ = add_character_body(world, def_, shape_);
    last_centre_ = capsule_pose(def_, def.position).position;
}

void Character::move(World& world, const CharacterInput& input, double time_step) {
    const StandardFloatMode mode;
    if (!world.contains(body_)) check::refuse("character", "is not in this world; it may have been removed");
    check::vector("velocity", input.velocity, kMaxCharacterSpeed);
    check::within("jump_speed", input.jump_speed, 0, kMaxCharacterSpeed);
    if (time_step != 0) check::time_step(time_step);
    if (time_step == 0 || !check::memory(kQueryMemory, [&] { return world.definition(body_).enabled; })) {
        state_.turn = 0;
        state_.struck_by = {};
        return;
    }
    Character next = *this;
    check::memory(kQueryMemory, [&] { CharacterMove(world, next, input, time_step).run(); });
    *this = next;
}

void Character::teleport(World& world, const Vec3& position, const Vec3& velocity) {
    const StandardFloatMode mode;
    check::vector("velocity", velocity, kMaxCharacterSpeed);
    world.teleport(body_, capsule_pose(def_, position));
    state_ = {.position = position, .velocity = velocity, .flight = velocity};
    last_centre_ = capsule_pose(def_, position).position;
    is_passing_ = false;
    crushers_ = {};
}

bool Character::set_height(World& world, double height) {
    const StandardFloatMode mode;
    CharacterDef def = def_;
    def.height = check::within("height", height, 2 * def.radius, 1000);
    if (height == def_.height) return true;
    const double growth = height - def_.height;
    const auto headroom = [&] {
        return CharacterQueries(world, def_, shape_, body_).headroom(state_.position, growth);
    };
    if (growth > 0 && state_.crushed) return false;
    if (growth > 0 && check::memory(kQueryMemory, headroom) < growth) return false;
    const Transaction transaction(world);
    BodyDef body = world.definition(body_);
    body.position = body.position + growth / 2 * def.up;
    body.shape = add_capsule(world, def);
    const bool is_moving = world.target(body_).has_value();
    world.redefine(body_, body);
    if (is_moving) world.move_kinematic(body_, capsule_pose(def, state_.position));
    world.remove_shape(shape_);
    shape_ = body.shape;
    def_ = def;
    return true;
}

void Character::remove(World& world) const {
    const Transaction transaction(world);
    world.remove_body(body_);
    world.remove_shape(shape_);
}

}  // namespace cairn
