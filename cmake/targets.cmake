# The flags that every Cairn target is built with. They are all private, so none reaches a user's code.

# Results must have the same bits on every device: no multiply and add is fused unless the source says fma. g++ 12
# fuses inside auto-vectorised code whatever -ffp-contract says, so that is off too.
set(CAIRN_HOST_FLAGS -Wall -Wextra -Wshadow -ffp-contract=off -fno-tree-vectorize -fno-math-errno)
set(CAIRN_CUDA_FLAGS -fmad=false --expt-relaxed-constexpr)
if(CAIRN_WARNINGS_AS_ERRORS)
    list(APPEND CAIRN_HOST_FLAGS -Werror)
    list(APPEND CAIRN_CUDA_FLAGS -Werror=all-warnings)
endif()
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64" AND NOT CAIRN_PORTABLE)
    set(CAIRN_VECTOR_FLAGS -mavx2 -mfma)
endif()

# cairn_target(<target>): warnings and exact arithmetic.
function(cairn_target target)
    list(JOIN CAIRN_HOST_FLAGS "," host_flags)
    target_compile_options(${target} PRIVATE
        "$<$<COMPILE_LANGUAGE:CXX>:${CAIRN_HOST_FLAGS}>"
        "$<$<COMPILE_LANGUAGE:CUDA>:${CAIRN_CUDA_FLAGS};-Xcompiler=${host_flags}>")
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
    set_source_files_properties(${ARGN} PROPERTIES COMPILE_OPTIONS "${flags}")
endfunction()
