mirscope_test(load mirscope_load mirscope_analysis)
add_dependencies(test_load mirscope mirscope-worker)
