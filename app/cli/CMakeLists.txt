find_package(CLI11 REQUIRED)

mirscope_sources(sources)
add_executable(mirscope ${sources})
target_include_directories(mirscope PRIVATE ${PROJECT_SOURCE_DIR}/app)
target_compile_definitions(mirscope PRIVATE MIRSCOPE_VERSION="${PROJECT_VERSION}")
target_link_libraries(mirscope PRIVATE mirscope_allocator CLI11::CLI11 mirscope_check
                      mirscope_export mirscope_gui mirscope_load mirscope_reduce mirscope_report mirscope_review)
mirscope_build_as_one(mirscope)
