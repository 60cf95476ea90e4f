# The Python package. The target cairn_python_package leaves it whole in python/cairn of the build folder, from where it
# can be imported. `pip install .` puts the same in a wheel.

set(package_dir ${PROJECT_BINARY_DIR}/python/cairn)

nanobind_add_module(cairn_python_core NB_SUPPRESS_WARNINGS NOMINSIZE
    arrays.cpp
    batch.cpp
    conversion.cpp
    module.cpp
    scenes.cpp
    shared_world.cpp
    skeleton.cpp
    solver.cpp
    world.cpp)
cairn_target(cairn_python_core)
set_target_properties(cairn_python_core PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package_dir})
target_link_libraries(cairn_python_core PRIVATE cairn_commands)
target_compile_definitions(cairn_python_core PRIVATE CAIRN_VERSION="${PROJECT_VERSION}")
# The work is done in the library, and the bindings are slow to optimise fully.
target_compile_options(cairn_python_core PRIVATE -O1)
# PyTorch and JAX bring their own CUDA runtimes, which must not be mixed with the one that is linked in here.
target_link_options(cairn_python_core PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--exclude-libs,ALL>)
set_target_properties(nanobind-static PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
install(TARGETS cairn_python_core LIBRARY DESTINATION cairn COMPONENT python EXCLUDE_FROM_ALL)

file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/cairn cairn/*)
list(REMOVE_ITEM sources __pycache__)
file(MAKE_DIRECTORY ${package_dir})
foreach(source IN LISTS sources)
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/cairn/${source} ${package_dir}/${source} SYMBOLIC)
endforeach()

# The module is imported by itself, so the stub does not depend on the Python around it.
nanobind_add_stub(cairn_python_stub MODULE _core OUTPUT ${package_dir}/_core.pyi PYTHON_PATH ${package_dir}
    INCLUDE_PRIVATE DEPENDS cairn_python_core)
install(FILES ${package_dir}/_core.pyi DESTINATION cairn COMPONENT python EXCLUDE_FROM_ALL)

add_custom_target(cairn_python_package ALL DEPENDS cairn_python_core cairn_python_stub)

if(CAIRN_BUILD_VIEWER)
    add_dependencies(cairn_python_package cairn_view_program)
    file(CREATE_LINK ${PROJECT_BINARY_DIR}/bin/cairn-view ${package_dir}/cairn-view SYMBOLIC)
    install(PROGRAMS $<TARGET_FILE:cairn_view_program> DESTINATION cairn COMPONENT python EXCLUDE_FROM_ALL)
endif()
