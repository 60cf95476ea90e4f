# The presets include this, since a preset can't ask whether a program exists.
find_program(CAIRN_CCACHE ccache)
if(CAIRN_CCACHE)
    # Unity files lie in the build folder. With that as the base, two builds of one checkout share their objects.
    foreach(language C CXX CUDA)
        set(CMAKE_${language}_COMPILER_LAUNCHER env CCACHE_BASEDIR=${CMAKE_BINARY_DIR} ${CAIRN_CCACHE}
            CACHE STRING "Runs the ${language} compiler")
    endforeach()
endif()
