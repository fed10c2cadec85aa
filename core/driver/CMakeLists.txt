mirscope_library(driver mirscope_trace)
target_link_libraries(mirscope_driver PRIVATE nlohmann_json::nlohmann_json mirscope_catalog)
# Each message is converted once a run, and optimising JSON's templates triples the time to build.
set_source_files_properties(messages.cpp PROPERTIES COMPILE_OPTIONS -O0)
