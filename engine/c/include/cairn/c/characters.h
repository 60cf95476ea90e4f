// A capsule that walks.
#ifndef CAIRN_C_CHARACTERS_H
#define CAIRN_C_CHARACTERS_H

#include <cairn/c/basics.h>

typedef struct cairn_character_def {
    size_t struct_size;
    cairn_vec3 position;  ///< Of its feet.
    cairn_vec3 up;
    double radius, height;
    double max_slope;  ///< In radians.
    double step_height;
    double mass, push_force;
    uint32_t layers, mask;
    uint64_t user_data;
    double grip;     ///< The coefficient of friction with which its feet resist being knocked along.
    bool immovable;  ///< Dynamic bodies meet it as they would a wall, whatever their mass.
} cairn_character_def;
CAIRN_API cairn_result cairn_character_def_init(cairn_character_def* def, size_t size);

/// What the player wants in one step.
typedef struct cairn_character_input {
    size_t struct_size;
    cairn_vec3 velocity;  ///< Relative to the ground.
    double jump_speed;
} cairn_character_input;
CAIRN_API cairn_result cairn_character_input_init(cairn_character_input* input, size_t size);

/// As it will be once the world has stepped.
typedef struct cairn_character_state {
    size_t struct_size;
    cairn_vec3 position;  ///< Of its feet.
    cairn_vec3 velocity;
    cairn_vec3 flight;     ///< The velocity that gravity, a jump and the platform that it left have given it.
    cairn_body_id ground;  ///< What it stands on, or zeros.
    cairn_vec3 ground_point, ground_normal;
    double turn;              ///< How far the ground turned it about `up` in the step.
    cairn_vec3 knock;         ///< The level velocity that blows have given it.
    cairn_body_id struck_by;  ///< The dynamic body that gave it the hardest blow in the step, or zeros.
    bool crushed;             ///< It is squeezed, and has no room to give way.
} cairn_character_state;

typedef struct cairn_character cairn_character;

/// Adds a shape and a body to the world.
CAIRN_API cairn_result cairn_character_create(cairn_world* world, const cairn_character_def* def,
                                              cairn_character** character);
/// Leaves the world alone. To take it out of the world, first call cairn_character_remove.
CAIRN_API void cairn_character_destroy(cairn_character* character);
/// For rollback: keep a clone, assign to it when the world is saved, and assign it back on a restore.
CAIRN_API cairn_result cairn_character_clone(const cairn_character* character, cairn_character** clone);
CAIRN_API cairn_result cairn_character_assign(cairn_character* to, const cairn_character* from);

/// Call it once before each step of the world, with the same time step. A step of 0 moves nothing.
CAIRN_API cairn_result cairn_character_move(cairn_character* character, cairn_world* world,
                                            const cairn_character_input* input, double time_step);
CAIRN_API cairn_result cairn_character_teleport(cairn_character* character, cairn_world* world, cairn_vec3 position,
                                                cairn_vec3 velocity);
/// Changes nothing if there is no room.
CAIRN_API cairn_result cairn_character_set_height(cairn_character* character, cairn_world* world, double height,
                                                  bool* had_room);
CAIRN_API cairn_result cairn_character_remove(const cairn_character* character, cairn_world* world);

CAIRN_API cairn_result cairn_character_get_state(const cairn_character* character, cairn_character_state* state);
CAIRN_API cairn_result cairn_character_height(const cairn_character* character, double* height);
CAIRN_API cairn_result cairn_character_body(const cairn_character* character, cairn_body_id* body);

#endif
