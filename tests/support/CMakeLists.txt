mirscope_test(support nlohmann_json::nlohmann_json)
mirscope_build_as_one(test_support)
