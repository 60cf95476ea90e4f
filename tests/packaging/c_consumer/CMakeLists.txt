# A game that has no C++ compiler. Give it the path of yard.c as SOURCE.
cmake_minimum_required(VERSION 3.22)
project(c_game LANGUAGES C)

find_package(cairn 0.1 REQUIRED COMPONENTS c)
add_executable(yard ${SOURCE})
set_target_properties(yard PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_compile_options(yard PRIVATE -Wall -Wextra -Wpedantic -Werror)
target_link_libraries(yard PRIVATE cairn::c)
