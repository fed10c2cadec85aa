find_package(ZLIB REQUIRED)

mirscope_library(walkthrough mirscope_catalog mirscope_check)
target_link_libraries(mirscope_walkthrough PRIVATE nlohmann_json::nlohmann_json ZLIB::ZLIB)
# This spends its time compiling JSON, and next to none running.
set_source_files_properties(journal.cpp PROPERTIES COMPILE_OPTIONS -O0)
