# The one scene library. Its headers are "scenes/library.hpp" and "scenes/open.hpp".

add_library(cairn_scenes STATIC
    builder.cpp
    car.cpp
    castle.cpp
    chains.cpp
    collapse.cpp
    cradle.cpp
    debris.cpp
    dominoes.cpp
    drum.cpp
    galton.cpp
    gears.cpp
    harbour.cpp
    hulls.cpp
    library.cpp
    loose_pieces.cpp
    open.cpp
    parts.cpp
    playground.cpp
    race_track.cpp
    ragdolls.cpp
    random.cpp
    road_car.cpp
    rope_bridge.cpp
    siege.cpp
    sorter.cpp
    stacks.cpp
    stairs.cpp
    stroll.cpp
    traffic.cpp)
target_include_directories(cairn_scenes PUBLIC ..)
target_link_libraries(cairn_scenes PUBLIC cairn::io)
# The scenes see only public headers, except for this file, which takes the engine's sine and cosine for their bits.
set_source_files_properties(parts.cpp PROPERTIES INCLUDE_DIRECTORIES ${PROJECT_SOURCE_DIR}/solver_kernels)
cairn_target(cairn_scenes)
