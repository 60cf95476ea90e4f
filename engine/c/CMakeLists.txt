# cairn::c: the C API, as one shared library that holds the engine, cairn::io and a C++ runtime of its own.

add_library(cairn_c SHARED
    allocation.cpp
    basics.cpp
    bodies.cpp
    characters.cpp
    conversion.cpp
    device_arrays.cpp
    errors.cpp
    events.cpp
    files.cpp
    frames.cpp
    joints.cpp
    queries.cpp
    shapes.cpp
    skeletons.cpp
    snapshots.cpp
    vehicles.cpp
    world.cpp)
add_library(cairn::c ALIAS cairn_c)
cairn_target(cairn_c)
target_include_directories(cairn_c PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> PRIVATE ../io/include)
target_compile_definitions(cairn_c PRIVATE CAIRN_VERSION="${PROJECT_VERSION}")
# Later releases only add to the interface, so the soname stays.
set_target_properties(cairn_c PROPERTIES EXPORT_NAME c SOVERSION 1 DEFINE_SYMBOL CAIRN_C_EXPORTS)

target_link_libraries(cairn_c PRIVATE $<BUILD_INTERFACE:cairn_engine_headers>)
if(BUILD_SHARED_LIBS)
    # Their objects, so that it still loads none of Cairn's other libraries.
    foreach(part cairn_io cairn cairn_shapes cairn_solver)
        target_sources(cairn_c PRIVATE $<TARGET_OBJECTS:${part}>)
    endforeach()
    target_link_libraries(cairn_c PRIVATE ${CAIRN_QHULL_FOR_PLUGINS} ${CAIRN_EXPAT_LIBRARY} Threads::Threads
        ${CMAKE_DL_LIBS})
    if(CAIRN_HAS_CUDA)
        target_link_libraries(cairn_c PRIVATE CUDA::cudart_static)
    endif()
else()
    target_link_libraries(cairn_c PRIVATE $<BUILD_INTERFACE:cairn_io>)
endif()

if(WIN32)
    set_target_properties(cairn_c PROPERTIES PREFIX "")
    target_link_options(cairn_c PRIVATE -static)
elseif(APPLE)
    target_link_options(cairn_c PRIVATE LINKER:-exported_symbol,_cairn_*)
else()
    set_target_properties(cairn_c PROPERTIES LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
    target_link_options(cairn_c PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
    # A sanitizer's runtime is in the program, and must see the same C++ runtime as the library.
    if(NOT CAIRN_SANITIZED)
        target_link_options(cairn_c PRIVATE -static-libstdc++ -static-libgcc LINKER:--no-undefined)
    else()
        # This check compares functions' types by address, and the library's are its own: any call by pointer into or
        # out of it would fail.
        target_compile_options(cairn_c PUBLIC
            "$<BUILD_INTERFACE:$<$<COMPILE_LANG_AND_ID:CXX,Clang>:-fno-sanitize=function>>")
    endif()
endif()
