get_target_property(library_type LLVMCodeGen TYPE)
if(NOT library_type STREQUAL STATIC_LIBRARY)
  message(FATAL_ERROR "mirscope hooks LLVM as it links, which needs static libraries, and "
                      "${LLVM_DIR} has shared ones; use such a build through --llc")
endif()

add_library(mirscope_llvm INTERFACE)
separate_arguments(definitions NATIVE_COMMAND "${LLVM_DEFINITIONS}")
target_include_directories(mirscope_llvm SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
# The layout of LLVM's scheduler depends on NDEBUG.
target_compile_options(mirscope_llvm INTERFACE ${definitions}
                       $<IF:$<BOOL:${LLVM_ENABLE_ASSERTIONS}>,-UNDEBUG,-DNDEBUG>
                       $<$<NOT:$<BOOL:${LLVM_ENABLE_RTTI}>>:-fno-rtti>)
target_link_libraries(mirscope_llvm INTERFACE LLVMAMDGPUCodeGen LLVMAMDGPUAsmParser LLVMMIRParser
                      LLVMIRReader)

mirscope_library(capture mirscope_driver mirscope_trace)
target_link_libraries(mirscope_capture PRIVATE mirscope_llvm)
mirscope_build_as_one(mirscope_capture)
# The macros of <elf.h> clash with the names in LLVM's headers.
set_source_files_properties(symbols.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

foreach(file hooks.cpp decisions/wrapped_calls.cpp)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  file(READ ${file} hooks)
  string(REGEX MATCHALL "\"_ZN[A-Za-z0-9_]+\"" symbols "${hooks}")
  list(TRANSFORM symbols REPLACE "\"(.*)\"" "LINKER:--wrap=\\1")
  target_link_options(mirscope_capture INTERFACE ${symbols})
endforeach()
