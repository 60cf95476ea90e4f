# Turns the shapes that users describe into the colliders that kernels read.

# A program linked with the static Qhull runs where Qhull is not installed. Distributions do not build that library for
# use in a shared one.
find_package(PkgConfig REQUIRED)
if(BUILD_SHARED_LIBS)
    pkg_search_module(CAIRN_QHULL REQUIRED qhull_r)
else()
    pkg_search_module(CAIRN_QHULL REQUIRED qhullstatic_r qhull_r)
endif()

add_library(cairn_shapes OBJECT
    collider_table.cpp
    convex_surface.cpp
    cook_hull.cpp
    cook_mesh.cpp
    cooked_geometry.cpp
    mass_properties.cpp
    polyhedron.cpp
    triangulate.cpp)
target_include_directories(cairn_shapes SYSTEM PRIVATE ${CAIRN_QHULL_INCLUDE_DIRS})
target_link_libraries(cairn_shapes PUBLIC cairn_engine_headers PRIVATE ${CAIRN_QHULL_LINK_LIBRARIES})
cairn_target(cairn_shapes)
