find_package(TBB REQUIRED)
find_package(ZLIB REQUIRED)

mirscope_library(export mirscope_driver mirscope_report mirscope_review mirscope_walkthrough)
target_link_libraries(mirscope_export PRIVATE TBB::tbb ZLIB::ZLIB)
target_compile_definitions(mirscope_export PRIVATE MIRSCOPE_VERSION="${PROJECT_VERSION}")
mirscope_build_as_one(mirscope_export)
