# The one scene library. Its header is "scenes/library.hpp".

add_library(cairn_scenes STATIC builder.cpp chains.cpp debris.cpp library.cpp ragdolls.cpp random.cpp stacks.cpp)
target_include_directories(cairn_scenes PUBLIC ..)
target_link_libraries(cairn_scenes PUBLIC cairn::io PRIVATE cairn_engine_headers)
cairn_target(cairn_scenes)
