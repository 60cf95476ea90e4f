# The character controller, skeletons, the fixed step and debug lines. They reach a world through its public API and
# Transaction.
target_sources(cairn PRIVATE
    gameplay/character.cpp
    gameplay/character_body.cpp
    gameplay/character_move.cpp
    gameplay/character_queries.cpp
    gameplay/character_shove.cpp
    gameplay/character_surroundings.cpp
    gameplay/collision_planes.cpp
    gameplay/debug_lines.cpp
    gameplay/fixed_step.cpp
    gameplay/skeleton.cpp)
