mirscope_test(check mirscope_check mirscope_load nlohmann_json::nlohmann_json)
add_dependencies(test_check mirscope mirscope-worker)
mirscope_build_as_one(test_check)
