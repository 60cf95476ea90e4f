#include "calls.hpp"

using namespace cairn;
using namespace cairn::c;

struct cairn_character : Character {
    using Character::Character;
};

cairn_result cairn_character_def_init(cairn_character_def* def, size_t size) {
    return init<CharacterDef>(def, size);
}

cairn_result cairn_character_input_init(cairn_character_input* input, size_t size) {
    return init<CharacterInput>(input, size);
}

cairn_result cairn_character_create(cairn_world* world, const cairn_character_def* def, cairn_character** character) {
    return give_owned("character", character,
                      [&] { return new cairn_character(of(world), read<CharacterDef>("def", def)); });
}

void cairn_character_destroy(cairn_character* character) {
    delete character;
}

cairn_result cairn_character_clone(const cairn_character* character, cairn_character** clone) {
    return give_owned("clone", clone, [&] { return new cairn_character(required("character", character)); });
}

cairn_result cairn_character_assign(cairn_character* to, const cairn_character* from) {
    return guarded([&] { required("to", to) = required("from", from); });
}

cairn_result cairn_character_move(cairn_character* character, cairn_world* world, const cairn_character_input* input,
                                  double time_step) {
    return guarded(
        [&] { required("character", character).move(of(world), read<CharacterInput>("input", input), time_step); });
}

cairn_result cairn_character_teleport(cairn_character* character, cairn_world* world, cairn_vec3 position,
                                      cairn_vec3 velocity) {
    return guarded([&] {
        required("character", character)
            .teleport(of(world), read<Vec3>("position", position), read<Vec3>("velocity", velocity));
    });
}

cairn_result cairn_character_set_height(cairn_character* character, cairn_world* world, double height, bool* had_room) {
    return give("had_room", had_room, [&] { return required("character", character).set_height(of(world), height); });
}

cairn_result cairn_character_remove(const cairn_character* character, cairn_world* world) {
    return guarded([&] { required("character", character).remove(of(world)); });
}

cairn_result cairn_character_get_state(const cairn_character* character, cairn_character_state* state) {
    return give("state", state, [&] { return required("character", character).state(); });
}

cairn_result cairn_character_height(const cairn_character* character, double* height) {
    return give("height", height, [&] { return required("character", character).height(); });
}

cairn_result cairn_character_body(const cairn_character* character, cairn_body_id* body) {
    return give("body", body, [&] { return required("character", character).body(); });
}
