mirscope_library(support fmt::fmt tsl::robin_map Threads::Threads)
target_link_libraries(mirscope_support PRIVATE nlohmann_json::nlohmann_json LLVMDemangle)
target_include_directories(mirscope_support SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
mirscope_build_as_one(mirscope_support)
