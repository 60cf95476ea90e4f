add_test(NAME "No include points upward" COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/check.sh)
add_test(NAME "The check of includes finds each kind of fault" COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/planted_faults.sh)
