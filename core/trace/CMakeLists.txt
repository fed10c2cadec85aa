mirscope_library(trace mirscope_mir nlohmann_json::nlohmann_json)
target_link_libraries(mirscope_trace PRIVATE PkgConfig::ZSTD)
mirscope_build_as_one(mirscope_trace)
