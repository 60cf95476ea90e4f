# The flags that every Cairn target is built with. They are all private, so none reaches a user's code.

# Results must have the same bits on every device: no multiply and add is fused unless the source says fma. g++ 12
# fuses inside auto-vectorised code whatever -ffp-contract says, so that is off too.
# -fno-fast-math and -fexceptions undo what a game may have set for its whole build. nvcc must get them bare, as it gets
# the game's, because it puts what -Xcompiler holds first.
set(CAIRN_CODE_FLAGS -ffp-contract=off -fno-tree-vectorize -fno-fast-math -fno-math-errno -fexceptions)
set(CAIRN_HOST_FLAGS -Wall -Wextra -Wshadow)
set(CAIRN_CUDA_FLAGS -fmad=false --expt-relaxed-constexpr)
if(CAIRN_WARNINGS_AS_ERRORS)
    list(APPEND CAIRN_HOST_FLAGS -Werror)
    list(APPEND CAIRN_CUDA_FLAGS -Werror=all-warnings)
endif()
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64" AND NOT CAIRN_PORTABLE)
    set(CAIRN_NEEDS_AVX2 ON)
    set(CAIRN_VECTOR_FLAGS -mavx2 -mfma)
    # GCC for Windows aligns the stack to 16 bytes, but may store AVX registers there as if to 32 (its bug 54412).
    if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
        list(APPEND CAIRN_VECTOR_FLAGS -Wa,-muse-unaligned-vector-move)
    endif()
endif()

# cairn_target(<target>): warnings, exact arithmetic and the unity build.
#
# A unity build compiles a batch of files as one, so that their headers are parsed once. The files of a target therefore
# share their anonymous namespaces, and no two may define the same name. CMake leaves out of the batches any file that
# has options, definitions or include folders of its own, which keeps AVX2 code in the kernel files.
function(cairn_target target)
    set_target_properties(${target} PROPERTIES
        UNITY_BUILD ${CAIRN_UNITY_BUILD}
        UNITY_BUILD_BATCH_SIZE 16
        UNITY_BUILD_CODE_BEFORE_INCLUDE "// NOLINTNEXTLINE(bugprone-suspicious-include)")
    list(JOIN CAIRN_HOST_FLAGS "," host_flags)
    target_compile_options(${target} PRIVATE
        ${CAIRN_CODE_FLAGS}
        "$<$<COMPILE_LANGUAGE:CXX>:${CAIRN_HOST_FLAGS}>"
        "$<$<COMPILE_LANGUAGE:CUDA>:${CAIRN_CUDA_FLAGS};-Xcompiler=${host_flags}>")
endfunction()

# cairn_library(<target> <name>): a library that users link as cairn::<name>. Its public headers are in include/.
function(cairn_library target name)
    cairn_target(${target})
    add_library(cairn::${name} ALIAS ${target})
    target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
    target_compile_features(${target} PUBLIC cxx_std_20)
    # A minor release may add fields to a struct. With no DEFINE_SYMBOL, static and shared builds have the same objects.
    set_target_properties(${target} PROPERTIES
        EXPORT_NAME ${name}
        VERSION ${PROJECT_VERSION}
        SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
        DEFINE_SYMBOL "")
endfunction()

# cairn_kernel_sources(<target> <file>...): files that launch kernels. Each is compiled once, as CUDA where there is a
# toolkit and as C++ where there is none. Only these files use AVX2, and they run only once a Device has checked for it.
function(cairn_kernel_sources target)
    target_sources(${target} PRIVATE ${ARGN})
    set(flags ${CAIRN_VECTOR_FLAGS})
    if(CAIRN_HAS_CUDA)
        set_source_files_properties(${ARGN} PROPERTIES LANGUAGE CUDA)
        list(TRANSFORM flags PREPEND -Xcompiler=)
    endif()
    set_source_files_properties(${ARGN} PROPERTIES COMPILE_OPTIONS "${flags}" SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

# cairn_kernel_batch(<target> <name> <file>...): the same, for files whose kernels compile faster than their headers. A
# unity build compiles them as one file, which CMake's own batches can't do for CUDA.
function(cairn_kernel_batch target name)
    set(files ${ARGN})
    if(CAIRN_UNITY_BUILD)
        list(TRANSFORM files REPLACE ".+"
            "#include \"${CMAKE_CURRENT_SOURCE_DIR}/\\0\"  // NOLINT(bugprone-suspicious-include)\n")
        list(JOIN files "" includes)
        set(files ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
        file(CONFIGURE OUTPUT ${files} CONTENT "@includes@" @ONLY)
    endif()
    cairn_kernel_sources(${target} ${files})
endfunction()

# cairn_c99_program(<target>): a test or an example in strict C99. C++ links it only if a sanitizer's runtime is needed.
function(cairn_c99_program target)
    set_target_properties(${target} PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF UNITY_BUILD OFF)
    target_compile_options(${target} PRIVATE ${CAIRN_HOST_FLAGS} -Wpedantic -Wstrict-prototypes)
    if(CAIRN_SANITIZED)
        set_target_properties(${target} PROPERTIES LINKER_LANGUAGE CXX)
    endif()
endfunction()
