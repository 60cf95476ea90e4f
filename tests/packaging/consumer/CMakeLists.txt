# A game that knows nothing of CUDA. check.sh copies it out of the checkout and builds it against each kind of package.
cmake_minimum_required(VERSION 3.22)
project(game LANGUAGES CXX)

# As many games do. Cairn must build under these and still give the same bits.
add_compile_options(-fno-exceptions -fno-rtti -ffast-math)
add_link_options(-ffast-math)

if(GIT_URL)
    include(leaks.cmake)
    remember_settings()
    include(FetchContent)
    FetchContent_Declare(cairn GIT_REPOSITORY ${GIT_URL} GIT_TAG main)
    FetchContent_MakeAvailable(cairn)
    require_no_leaks()
else()
    find_package(cairn 0.1 REQUIRED COMPONENTS solver ${NEEDED})
    # Any number of a project's parts may look for it.
    find_package(cairn REQUIRED)
endif()

add_executable(pile pile.cpp)
target_link_libraries(pile PRIVATE cairn::cairn)

add_executable(hanging_chain hanging_chain.cpp)
target_link_libraries(hanging_chain PRIVATE cairn::solver)

if(TARGET cairn::io)
    add_executable(count_bodies count_bodies.cpp)
    target_link_libraries(count_bodies PRIVATE cairn::io)
endif()

file(GENERATE OUTPUT flags.txt CONTENT "$<TARGET_PROPERTY:pile,COMPILE_OPTIONS>|\
$<TARGET_PROPERTY:pile,COMPILE_DEFINITIONS>|$<TARGET_PROPERTY:pile,LINK_OPTIONS>")
