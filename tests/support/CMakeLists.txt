mirscope_sources(sources)
add_library(mirscope_test_support STATIC ${sources})
target_include_directories(mirscope_test_support PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(mirscope_test_support PUBLIC mirscope_trace GTest::gmock)
