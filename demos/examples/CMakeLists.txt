# Programs that use only the public headers. tests/CMakeLists.txt checks what they print.

function(cairn_example name library)
    add_executable(${name} ${name}.cpp)
    target_link_libraries(${name} PRIVATE ${library})
    cairn_target(${name})
endfunction()

cairn_example(first_program cairn::cairn)
cairn_example(hanging_chain cairn::solver)
