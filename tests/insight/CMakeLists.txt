mirscope_test(insight mirscope_graph mirscope_load nlohmann_json::nlohmann_json)
add_dependencies(test_insight mirscope mirscope-worker)
