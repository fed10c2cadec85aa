find_package(GTest REQUIRED)

# Makes the current folder the test program test_NAME, which uses the libraries that follow. Test
# code is not optimised, which halves the time to build it.
function(mirscope_test name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(test_${name} ${sources})
  target_compile_options(test_${name} PRIVATE -O0)
  target_link_libraries(test_${name} PRIVATE mirscope_harness GTest::gtest_main ${ARGN})
  add_dependencies(test_${name} mirscope)
  add_test(NAME ${name} COMMAND test_${name} --gtest_brief=1)
  set_tests_properties(${name} PROPERTIES TIMEOUT 3600)
endfunction()

mirscope_add_folders(${CMAKE_CURRENT_SOURCE_DIR})
