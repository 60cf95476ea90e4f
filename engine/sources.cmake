target_sources(cairn PRIVATE
    api/aimed_joint.cpp
    api/archive.cpp
    api/batch.cpp
    api/batch_arrays.cpp
    api/batch_copies.cpp
    api/batch_snapshots.cpp
    api/batch_tables.cpp
    api/bodies.cpp
    api/body_def.cpp
    api/body_motion.cpp
    api/body_reads.cpp
    api/device_buffer.cpp
    api/events.cpp
    api/joint_def.cpp
    api/joints.cpp
    api/queries.cpp
    api/shapes.cpp
    api/snapshot_format.cpp
    api/snapshot_slots.cpp
    api/snapshot_version_1.cpp
    api/snapshot_version_2.cpp
    api/snapshots.cpp
    api/transaction.cpp
    api/vec3_math.cpp
    api/vehicle_def.cpp
    api/vehicles.cpp
    api/world.cpp
    geometry/height_grid.cpp
    geometry/part_tree.cpp
    geometry/shape_data.cpp
    queries/host_queries.cpp
    stages/solve/assemble_lanes.cpp
    stages/solve/refresh.cpp
    stages/solve/solve_lanes.cpp
    world/contact_store.cpp
    world/joined_states.cpp
    world/mesh_table.cpp
    world/shape_store.cpp
    world/simulation.cpp
    world/stepper.cpp
    world/storage.cpp)
set_source_files_properties(stages/solve/assemble_lanes.cpp stages/solve/refresh.cpp stages/solve/solve_lanes.cpp
    queries/host_queries.cpp PROPERTIES COMPILE_OPTIONS "${CAIRN_VECTOR_FLAGS}")

option(CAIRN_INLINE_LANES "Force inlining in the SIMD solver. Turn it off only in builds with sanitizers" ON)
mark_as_advanced(CAIRN_INLINE_LANES)
if(NOT CAIRN_INLINE_LANES)
    set_source_files_properties(stages/solve/assemble_lanes.cpp stages/solve/solve_lanes.cpp
        PROPERTIES COMPILE_DEFINITIONS CAIRN_NO_FORCED_INLINING)
endif()

cairn_kernel_batch(cairn kernels_before_solve
    stages/broad_phase/broad_phase.cpp
    stages/contacts/contacts.cpp
    stages/figures/figures.cpp
    stages/graph/graph.cpp
    stages/islands/islands.cpp
    stages/joints/joints.cpp
    stages/motion/motion.cpp
    stages/solve/assemble.cpp)
cairn_kernel_batch(cairn kernels_after_solve
    stages/commit/commit.cpp
    stages/continuous/continuous.cpp
    stages/events/events.cpp
    stages/sleep/put_back.cpp
    stages/sleep/set_aside.cpp
    stages/sleep/sleep.cpp
    stages/solve/store_forces.cpp)
cairn_kernel_batch(cairn kernels_of_loads
    stages/joints/aims.cpp
    stages/loads/loads.cpp
    stages/vehicles/vehicles.cpp)
cairn_kernel_batch(cairn kernels_between_steps
    queries/device_queries.cpp
    reports/readings.cpp
    reports/state_hash.cpp
    world/edits.cpp
    world/read_back_counts.cpp)
cairn_kernel_batch(cairn kernels_of_batches
    reports/observations.cpp
    world/batch_inputs.cpp
    world/batch_reset.cpp)

# Each of these is slow to compile by itself.
cairn_kernel_sources(cairn
    stages/solve/solve_joints_float.cpp
    stages/solve/solve_joints_double.cpp
    stages/solve/solve_contacts_float.cpp
    stages/solve/solve_contacts_double.cpp
    stages/narrow_phase/narrow_phase.cpp)
