# The window of `cairn view`. It sees only the engine's public headers.

find_package(glfw3 3.3 REQUIRED)
find_package(glm REQUIRED)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
# Debian's libimgui holds the GLFW and OpenGL backends, ready compiled.
pkg_check_modules(CAIRN_GRAPHICS REQUIRED IMPORTED_TARGET epoxy imgui stb)

# The shaders are compiled in as strings, so that the program needs no files. body.vert becomes shaders::kBodyVert.
set(constants "")
foreach(shader Body.Vert Body.Frag Shadow.Frag Sky.Vert Sky.Frag Line.Vert Line.Frag)
    string(TOLOWER ${shader} file)
    string(REPLACE "." "" name ${shader})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/assets/shaders/${file})
    file(READ ${PROJECT_SOURCE_DIR}/assets/shaders/${file} source)
    string(APPEND constants "inline constexpr const char* k${name} = R\"glsl(${source})glsl\";\n")
endforeach()
file(CONFIGURE OUTPUT shaders.hpp CONTENT "#pragma once\nnamespace cairn::viewer::shaders {\n@constants@}\n" @ONLY)

add_library(cairn_viewer STATIC
    camera.cpp
    canvas.cpp
    colour.cpp
    cuda.cpp
    gl.cpp
    gui.cpp
    hand.cpp
    history.cpp
    input.cpp
    instances.cpp
    messages.cpp
    offscreen.cpp
    overlays.cpp
    plot_scale.cpp
    plots.cpp
    pose_buffer.cpp
    readings.cpp
    renderer.cpp
    runner.cpp
    scene_panel.cpp
    session.cpp
    staging.cpp
    surface.cpp
    view.cpp
    viewer.cpp
    weapons.cpp
    wheels.cpp
    widgets.cpp
    window.cpp
    world_panel.cpp)
target_include_directories(cairn_viewer PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(cairn_viewer PRIVATE GLFW_INCLUDE_NONE)
target_link_libraries(cairn_viewer PUBLIC cairn_scenes glm::glm
    PRIVATE PkgConfig::CAIRN_GRAPHICS glfw Threads::Threads ${CMAKE_DL_LIBS})
cairn_target(cairn_viewer)
