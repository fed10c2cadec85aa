mirscope_test(graph mirscope_graph mirscope_load)
mirscope_build_as_one(test_graph)
target_sources(test_graph PRIVATE ../analysis/recordings.cpp)
