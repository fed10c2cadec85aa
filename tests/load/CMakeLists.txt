mirscope_test(load mirscope_load mirscope_analysis)
add_dependencies(test_load mirscope mirscope-worker)
mirscope_build_as_one(test_load)
