// usage: yard_c yard.json
//
// A small game in C99. A player walks through a gate and shoots at a stack of rocks, and then the second half is rolled
// back and played again. yard.cpp and Yard.cs are the same game, and print the same.
#include <cairn/cairn.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROCK = 1, ROCKS = 6 };

typedef struct Game {
    cairn_world* world;
    cairn_character* player;
    int tick, shots, impacts;
} Game;

static void check(cairn_result result) {
    if (result == CAIRN_OK) return;
    fprintf(stderr, "%s\n", cairn_last_error());
    exit(1);
}

/// Returns the gate's hinge.
static cairn_joint_id build_level(cairn_world* world, const char* file) {
    const cairn_loaded_scene* level;
    check(cairn_load_scene(world, file, &level));
    const cairn_joint_id hinge = level->joints[0];
    cairn_free(level);

    cairn_motor opener;
    check(cairn_motor_init(&opener, sizeof opener));
    opener.has_target = true;
    opener.target = -1.5;
    opener.max_force = 60;
    check(cairn_world_set_motor(world, hinge, &opener, CAIRN_AXIS_MAIN));

    static const cairn_vec3 corners[] = {{-0.4, 0, -0.4},   {0.4, 0, -0.4},   {0.4, 0, 0.4},   {-0.4, 0, 0.4},
                                         {-0.3, 0.5, -0.3}, {0.3, 0.5, -0.3}, {0.3, 0.5, 0.3}, {-0.3, 0.5, 0.3}};
    cairn_geometry hull;
    check(cairn_geometry_init(&hull, sizeof hull));
    hull.type = CAIRN_GEOMETRY_HULL;
    hull.points = corners;
    hull.point_count = sizeof corners / sizeof *corners;

    cairn_body_def rock;
    check(cairn_body_def_init(&rock, sizeof rock));
    check(cairn_world_add_shape(world, &hull, NULL, &rock.shape));
    rock.reports_hits = true;
    rock.user_data = ROCK;
    for (int i = 0; i < ROCKS; ++i) {
        cairn_body_id body;
        rock.position = (cairn_vec3){0.125, 0.5 * i, 10};
        check(cairn_world_add_body(world, &rock, &body));
    }
    return hinge;
}

static bool is_rock(void* world, cairn_body_id body) {
    uint64_t kind;
    check(cairn_world_user_data(world, body, &kind));
    return kind == ROCK;
}

static void shoot(Game* game) {
    cairn_character_state player = {.struct_size = sizeof player};
    check(cairn_character_get_state(game->player, &player));
    cairn_ray ray;
    check(cairn_ray_init(&ray, sizeof ray));
    ray.origin = (cairn_vec3){player.position.x, 0.25, player.position.z};
    ray.direction = (cairn_vec3){0, 0, 1};
    cairn_filter rocks;
    check(cairn_filter_init(&rocks, sizeof rocks));
    rocks.accept = is_rock;
    rocks.accept_data = game->world;

    cairn_hit hit = {.struct_size = sizeof hit};
    bool found;
    check(cairn_world_cast_ray(game->world, &ray, &rocks, &hit, &found));
    if (!found) return;
    cairn_push push;
    check(cairn_push_init(&push, sizeof push));
    push.body = hit.body;
    push.linear.z = 1500;
    push.has_point = true;
    push.point = hit.point;
    check(cairn_world_apply_impulse(game->world, &push));
    ++game->shots;
}

static void give_input(void* data, double time_step) {
    Game* const game = data;
    cairn_character_input input;
    check(cairn_character_input_init(&input, sizeof input));
    input.velocity.z = 1.5;
    check(cairn_character_move(game->player, game->world, &input, time_step));
    if (++game->tick % 50 == 0) shoot(game);
}

static void read_events(void* data, double time_step) {
    Game* const game = data;
    size_t count;
    (void)time_step;
    check(cairn_world_hits(game->world, NULL, 0, &count));
    game->impacts += (int)count;
}

/// Two seconds, at 50 frames a second.
static void play(Game* game) {
    cairn_fixed_step* loop;
    int32_t steps;
    check(cairn_fixed_step_create(NULL, &loop));
    for (int frame = 0; frame < 100; ++frame)
        check(cairn_fixed_step_advance(loop, game->world, 0.02, give_input, read_events, game, &steps));
    cairn_fixed_step_destroy(loop);

    uint64_t hash;
    check(cairn_world_hash(game->world, &hash));
    printf("step %d: %d shots, %d impacts, hash %016" PRIx64 "\n", game->tick, game->shots, game->impacts, hash);
}

int main(int argc, char** argv) {
    Game game = {.tick = 0};
    check(cairn_world_create(NULL, &game.world));
    const cairn_joint_id hinge = build_level(game.world, argc > 1 ? argv[1] : "yard.json");
    cairn_character_def player;
    check(cairn_character_def_init(&player, sizeof player));
    check(cairn_character_create(game.world, &player, &game.player));
    play(&game);

    const Game saved_game = game;
    cairn_snapshot* snapshot;
    cairn_character* saved_player;
    check(cairn_snapshot_create(&snapshot));
    check(cairn_world_save(game.world, snapshot));
    check(cairn_character_clone(game.player, &saved_player));
    play(&game);

    game = saved_game;
    check(cairn_world_restore(game.world, snapshot));
    check(cairn_character_assign(game.player, saved_player));
    play(&game);

    cairn_joint_state gate = {.struct_size = sizeof gate};
    check(cairn_world_joint_state(game.world, hinge, CAIRN_AXIS_MAIN, &gate));
    printf("the gate is at %.2f rad\n", gate.position);
    if (cairn_world_step(game.world, -1) != CAIRN_OK) printf("refused: %s\n", cairn_last_error());

    cairn_character_destroy(saved_player);
    cairn_character_destroy(game.player);
    cairn_snapshot_destroy(snapshot);
    cairn_world_destroy(game.world);
    return 0;
}
