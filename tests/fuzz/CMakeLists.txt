option(MIRSCOPE_FUZZ "Build the libFuzzer targets; needs Clang and its runtime libraries" OFF)
if(NOT MIRSCOPE_FUZZ)
  return()
endif()

# The readers are compiled again with instrumentation, which leaves the rest of the build as it is.
# The parts of the import that start a program are left out.
set(core ${PROJECT_SOURCE_DIR}/core)
file(GLOB sources CONFIGURE_DEPENDS ${core}/trace/*.cpp ${core}/import/*.cpp)
list(FILTER sources EXCLUDE REGEX "/(external_llc|log_import|mir_view|porting|target_facts)\\.cpp$")
add_library(mirscope_fuzzed STATIC EXCLUDE_FROM_ALL ${sources} ${core}/driver/run_lines.cpp)
target_include_directories(mirscope_fuzzed PUBLIC ${core})
target_compile_definitions(mirscope_fuzzed PUBLIC _GLIBCXX_ASSERTIONS)
target_compile_options(mirscope_fuzzed PUBLIC -O1 -g1 -fsanitize=fuzzer-no-link,address,undefined
                                              -fno-sanitize=vptr -fno-sanitize-recover=all)
target_link_libraries(mirscope_fuzzed PUBLIC fmt::fmt nlohmann_json::nlohmann_json PkgConfig::ZSTD)
target_link_options(mirscope_fuzzed PUBLIC -fsanitize=fuzzer,address,undefined)

foreach(reader IN ITEMS log run_lines trace)
  add_executable(fuzz_${reader} ${reader}.cpp)
  target_link_libraries(fuzz_${reader} PRIVATE mirscope_fuzzed)
endforeach()
