mirscope_library(trace fmt::fmt tsl::robin_map Threads::Threads)
target_link_libraries(mirscope_trace PRIVATE nlohmann_json::nlohmann_json PkgConfig::ZSTD)
mirscope_build_as_one(mirscope_trace)
