# The Python package, as it lies in the build folder. Nothing is written to the checkout.

# cairn_python_test(<claim> <module> <argument>...)
function(cairn_python_test claim)
    add_test(NAME "${claim}" COMMAND ${Python_EXECUTABLE} -B -m ${ARGN} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    set_tests_properties("${claim}" PROPERTIES TIMEOUT 1200 ENVIRONMENT
        "PYTHONPATH=${PROJECT_BINARY_DIR}/python;CAIRN_PROGRAM=$<TARGET_FILE:cairn_program>")
endfunction()

set(pytest pytest -p no:cacheprovider -rs)
cairn_python_test("Python: the tests pass" ${pytest} -m "not gpu")
cairn_python_test("Python: the tests on the GPU pass" ${pytest} -m gpu)
set_tests_properties("Python: the tests on the GPU pass" PROPERTIES SKIP_REGULAR_EXPRESSION "= [0-9]+ skipped, [0-9]+ deselected")

cairn_python_test("Python: ruff finds no fault" ruff check --no-cache)
cairn_python_test("Python: ruff has formatted it" ruff format --no-cache --check --exclude *.md)
cairn_python_test("Python: mypy finds no fault" mypy --cache-dir ${CMAKE_CURRENT_BINARY_DIR}/mypy
    ${PROJECT_BINARY_DIR}/python/cairn demos tools tests/c)
