# `cairn-rivals`: Bullet and ODE beside Cairn, on one thread.

find_package(PkgConfig REQUIRED)
pkg_check_modules(CAIRN_RIVALS REQUIRED IMPORTED_TARGET bullet ode)

add_executable(cairn_rivals bullet.cpp main.cpp ode.cpp)
set_target_properties(cairn_rivals PROPERTIES OUTPUT_NAME cairn-rivals RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
target_link_libraries(cairn_rivals PRIVATE cairn_commands PkgConfig::CAIRN_RIVALS)
cairn_target(cairn_rivals)
