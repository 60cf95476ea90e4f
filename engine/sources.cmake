target_sources(cairn PRIVATE
    broad_phase/mesh_tree.cpp
    joints/joint_def.cpp
    world/body_def.cpp
    world/simulation.cpp
    world/storage.cpp
    world/world.cpp)
cairn_kernel_sources(cairn
    narrow_phase/narrow_phase.cpp
    dynamics/solve.cpp
    dynamics/assemble.cpp
    dynamics/bounce.cpp
    dynamics/colouring.cpp
    dynamics/commit.cpp
    dynamics/deflected.cpp
    broad_phase/broad_phase.cpp
    islands/islands.cpp
    world/edits.cpp)
