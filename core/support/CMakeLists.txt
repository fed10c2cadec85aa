mirscope_library(support fmt::fmt tsl::robin_map Threads::Threads)
target_link_libraries(mirscope_support PRIVATE nlohmann_json::nlohmann_json)
mirscope_build_as_one(mirscope_support)
