mirscope_test(trace mirscope_trace)
mirscope_build_as_one(test_trace)
add_dependencies(test_trace mirscope mirscope-worker)
