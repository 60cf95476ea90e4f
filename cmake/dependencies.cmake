# What the libraries are built with, apart from CUDA. Sets CAIRN_QHULL_LIBRARY, which is one of
# CAIRN_QHULL_FOR_PROGRAMS and CAIRN_QHULL_FOR_PLUGINS.

find_package(Threads REQUIRED)
find_path(CAIRN_XXHASH_INCLUDE_DIR xxhash.h REQUIRED DOC "The folder that holds xxhash.h (libxxhash-dev)")
find_path(CAIRN_QHULL_INCLUDE_DIR libqhull_r/qhull_ra.h REQUIRED DOC "The folder that holds libqhull_r (libqhull-dev)")

# cairn_is_position_independent(<result> <archive>): whether the archive can be linked into a shared library.
function(cairn_is_position_independent result archive)
    if(WIN32 OR APPLE)
        set(${result} ON PARENT_SCOPE)
        return()
    endif()
    set(CMAKE_TRY_COMPILE_TARGET_TYPE EXECUTABLE)
    set(folder ${PROJECT_BINARY_DIR}/CMakeFiles/archive_probe)
    file(WRITE ${folder}/empty.cpp "")
    try_compile(CAIRN_ARCHIVE_LINKS ${folder} ${folder}/empty.cpp
        LINK_OPTIONS -shared LINK_LIBRARIES -Wl,--whole-archive ${archive} -Wl,--no-whole-archive)
    set(${result} ${CAIRN_ARCHIVE_LINKS} PARENT_SCOPE)
    unset(CAIRN_ARCHIVE_LINKS CACHE)
endfunction()

# In a library's link interface, this is true when the target that is finally linked is a program.
set(CAIRN_LINKING_PROGRAM $<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>)

# A program gets the static Qhull, and so runs where Qhull is not installed. So does a plug-in, unless that archive is
# not position-independent, as Debian's is not.
set(CAIRN_CAN_BE_SHARED ON)
find_library(CAIRN_QHULL_STATIC_LIBRARY qhullstatic_r DOC "The static, reentrant Qhull")
if(CAIRN_QHULL_STATIC_LIBRARY AND NOT BUILD_SHARED_LIBS)
    set(CAIRN_QHULL_FOR_PROGRAMS ${CAIRN_QHULL_STATIC_LIBRARY})
    set(CAIRN_QHULL_FOR_PLUGINS ${CAIRN_QHULL_STATIC_LIBRARY})
    cairn_is_position_independent(qhull_suits_plugins ${CAIRN_QHULL_STATIC_LIBRARY})
    if(NOT qhull_suits_plugins)
        find_library(CAIRN_QHULL_SHARED_LIBRARY qhull_r DOC "The shared, reentrant Qhull")
        if(CAIRN_QHULL_SHARED_LIBRARY)
            set(CAIRN_QHULL_FOR_PLUGINS ${CAIRN_QHULL_SHARED_LIBRARY})
        else()
            message(STATUS "Cairn: no shared or position-independent Qhull, so there is no cairn::c, and only "
                "programs can link Cairn")
            set(CAIRN_CAN_BE_SHARED OFF)
        endif()
    endif()
else()
    find_library(CAIRN_QHULL_SHARED_LIBRARY qhull_r REQUIRED DOC "The shared, reentrant Qhull")
    set(CAIRN_QHULL_FOR_PROGRAMS ${CAIRN_QHULL_SHARED_LIBRARY})
    set(CAIRN_QHULL_FOR_PLUGINS ${CAIRN_QHULL_SHARED_LIBRARY})
endif()
set(CAIRN_QHULL_LIBRARY $<IF:${CAIRN_LINKING_PROGRAM},${CAIRN_QHULL_FOR_PROGRAMS},${CAIRN_QHULL_FOR_PLUGINS}>)
mark_as_advanced(CAIRN_XXHASH_INCLUDE_DIR CAIRN_QHULL_INCLUDE_DIR CAIRN_QHULL_STATIC_LIBRARY CAIRN_QHULL_SHARED_LIBRARY)

# Expat, for URDF, is optional. It is static if that suits plug-ins too, as on Debian. Sets CAIRN_EXPAT_LIBRARY and
# CAIRN_EXPAT_IS_STATIC.
set(CAIRN_EXPAT_LIBRARY "")
set(CAIRN_EXPAT_IS_STATIC OFF)
if(CAIRN_URDF AND (CAIRN_BUILD_IO OR CAIRN_BUILD_TOOLS OR CAIRN_BUILD_TESTS))
    find_path(CAIRN_EXPAT_INCLUDE_DIR expat.h DOC "The folder that holds expat.h (libexpat1-dev)")
    find_library(CAIRN_EXPAT_STATIC_LIBRARY libexpat.a DOC "The static Expat")
    find_library(CAIRN_EXPAT_SHARED_LIBRARY expat DOC "The shared Expat")
    mark_as_advanced(CAIRN_EXPAT_INCLUDE_DIR CAIRN_EXPAT_STATIC_LIBRARY CAIRN_EXPAT_SHARED_LIBRARY)
    if(NOT CAIRN_EXPAT_INCLUDE_DIR OR NOT CAIRN_EXPAT_SHARED_LIBRARY)
        message(STATUS "Cairn: no Expat (libexpat1-dev), so URDF files will be refused")
    else()
        set(CAIRN_EXPAT_LIBRARY ${CAIRN_EXPAT_SHARED_LIBRARY})
        if(CAIRN_EXPAT_STATIC_LIBRARY AND NOT BUILD_SHARED_LIBS)
            cairn_is_position_independent(CAIRN_EXPAT_IS_STATIC ${CAIRN_EXPAT_STATIC_LIBRARY})
        endif()
        if(CAIRN_EXPAT_IS_STATIC)
            set(CAIRN_EXPAT_LIBRARY ${CAIRN_EXPAT_STATIC_LIBRARY})
        endif()
    endif()
endif()

# Assimp, for COLLADA, is optional, and is of use only with Expat. It is loaded at run time, by the name of its
# major version. Sets CAIRN_HAS_ASSIMP and CAIRN_ASSIMP_FILE.
set(CAIRN_HAS_ASSIMP OFF)
if(CAIRN_COLLADA AND CAIRN_EXPAT_LIBRARY AND UNIX)
    find_path(CAIRN_ASSIMP_INCLUDE_DIR assimp/cimport.h DOC "The folder that holds assimp/ (libassimp-dev)")
    find_library(CAIRN_ASSIMP_LIBRARY assimp DOC "Assimp")
    mark_as_advanced(CAIRN_ASSIMP_INCLUDE_DIR CAIRN_ASSIMP_LIBRARY)
    if(CAIRN_ASSIMP_INCLUDE_DIR AND CAIRN_ASSIMP_LIBRARY)
        set(CAIRN_HAS_ASSIMP ON)
        file(REAL_PATH ${CAIRN_ASSIMP_LIBRARY} CAIRN_ASSIMP_FILE)
        cmake_path(GET CAIRN_ASSIMP_FILE FILENAME CAIRN_ASSIMP_FILE)
        string(REGEX REPLACE "(\\.[0-9]+)[.0-9]*[0-9]" "\\1" CAIRN_ASSIMP_FILE ${CAIRN_ASSIMP_FILE})
    else()
        message(STATUS "Cairn: no Assimp (libassimp-dev), so COLLADA meshes will not be read")
    endif()
endif()
