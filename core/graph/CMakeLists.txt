pkg_check_modules(GRAPHVIZ REQUIRED IMPORTED_TARGET libgvc)

mirscope_library(graph mirscope_analysis)
target_link_libraries(mirscope_graph PRIVATE PkgConfig::GRAPHVIZ)
mirscope_build_as_one(mirscope_graph)
