mirscope_library(trace mirscope_mir)
target_link_libraries(mirscope_trace PRIVATE nlohmann_json::nlohmann_json PkgConfig::ZSTD)
mirscope_build_as_one(mirscope_trace)
