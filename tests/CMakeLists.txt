find_library(CMOCKA_LIBRARY cmocka REQUIRED)
find_program(PYTHON python3 HINTS /usr/bin REQUIRED) # the system's, which has its NumPy

file(GLOB units CONFIGURE_DEPENDS unit/*.c)
foreach(source ${units})
  get_filename_component(name ${source} NAME_WE)
  add_executable(unit-${name} ${source} ../src/frontend/directive.c ../src/driver/arguments.c)
  target_link_libraries(unit-${name} util ir analysis codegen device memory runtime
                        ${JANSSON_ARCHIVE} ${CMOCKA_LIBRARY})
  set_target_properties(unit-${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_test(unit/${name} ${CMAKE_CURRENT_BINARY_DIR}/unit-${name})
endforeach()

function(add_python_test name)
  add_test(NAME ${name} COMMAND ${PYTHON} -B ${ARGN} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES TIMEOUT 900 SKIP_REGULAR_EXPRESSION "OK \\(skipped="
                       ENVIRONMENT "TEST_BUILD=${CMAKE_BINARY_DIR}")
endfunction()

file(GLOB programs CONFIGURE_DEPENDS programs/*.c programs/*/main.c)
foreach(source ${programs})
  string(REGEX REPLACE "/main\\.c$" "" source ${source})
  get_filename_component(name ${source} NAME_WE)
  add_python_test(program/${name} compare.py ${source})
endforeach()

file(GLOB suites CONFIGURE_DEPENDS test_*.py)
foreach(source ${suites})
  get_filename_component(name ${source} NAME_WE)
  string(REPLACE "test_" "suite/" title ${name})
  add_python_test(${title} -m unittest ${name})
endforeach()
