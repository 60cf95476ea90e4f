# What is built on the public World alone.
target_sources(cairn PRIVATE
    gameplay/barriers.cpp
    gameplay/character.cpp
    gameplay/character_move.cpp
    gameplay/debug_lines.cpp
    gameplay/feeler.cpp
    gameplay/fixed_step.cpp)
