# The presets include this, since a preset can't ask whether a program exists.
find_program(CAIRN_CCACHE ccache)
if(CAIRN_CCACHE)
    foreach(language C CXX CUDA)
        set(CMAKE_${language}_COMPILER_LAUNCHER ${CAIRN_CCACHE} CACHE STRING "Runs the ${language} compiler")
    endforeach()
endif()
