find_package(ZLIB REQUIRED)

mirscope_library(walkthrough mirscope_catalog mirscope_check)
target_link_libraries(mirscope_walkthrough PRIVATE nlohmann_json::nlohmann_json ZLIB::ZLIB)
mirscope_build_as_one(mirscope_walkthrough)
