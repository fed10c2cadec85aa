mirscope_test(cli nlohmann_json::nlohmann_json)
mirscope_build_as_one(test_cli)
