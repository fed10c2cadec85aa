option(MIRSCOPE_FUZZ "Build the libFuzzer targets; needs Clang and its runtime libraries" OFF)
if(NOT MIRSCOPE_FUZZ)
  return()
endif()

# The readers are compiled again with instrumentation, which leaves the rest of the build as it is.
set(core ${PROJECT_SOURCE_DIR}/core)
include_directories(${core})
add_compile_definitions(_GLIBCXX_ASSERTIONS)
add_compile_options(-O1 -g1 -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize=vptr
                    -fno-sanitize-recover=all)
add_link_options(-fsanitize=fuzzer,address,undefined)

# The parts that start a program or need LLVM are left out.
set(folders support mir isa passes align trace import)
list(TRANSFORM folders REPLACE "(.+)" "${core}/\\1/*.cpp")
file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folders})
list(FILTER sources EXCLUDE REGEX "/(demangle|external_llc|log_import|mir_view|porting|target_facts|process|ring)\\.cpp$")
add_library(mirscope_fuzzed STATIC ${sources} ${core}/driver/run_lines.cpp
                                   ${core}/driver/lit_script.cpp ${core}/driver/sed.cpp)
target_link_libraries(mirscope_fuzzed PUBLIC fmt::fmt nlohmann_json::nlohmann_json PkgConfig::ZSTD)

foreach(reader IN ITEMS log run_lines trace)
  add_executable(fuzz_${reader} ${reader}.cpp)
  target_link_libraries(fuzz_${reader} PRIVATE mirscope_fuzzed)
endforeach()
