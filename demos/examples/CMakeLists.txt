# Programs that use only the public headers. tests/CMakeLists.txt checks what they print.

function(cairn_example name source library)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE ${library})
    cairn_target(${name})
endfunction()

cairn_example(first_program first_program.cpp cairn::cairn)
cairn_example(hanging_chain hanging_chain.cpp cairn::solver)
cairn_example(custom_constraint custom_constraint.cpp cairn::cairn)
cairn_example(rollback rollback.cpp cairn::cairn)
cairn_example(small_game game/main.cpp cairn::cairn)
cairn_example(yard_cpp yard/yard.cpp cairn::io)

if(TARGET cairn::c)
    cairn_example(yard_c yard/yard.c cairn::c)
    cairn_c99_program(yard_c)
endif()
