mirscope_test(report nlohmann_json::nlohmann_json)
