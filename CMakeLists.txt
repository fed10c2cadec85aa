cmake_minimum_required(VERSION 3.25)
project(mirscope VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "A visual debugger for LLVM's machine IR passes on AMDGPU")

option(MIRSCOPE_WERROR "Treat compiler warnings as errors" OFF)
option(MIRSCOPE_UNITY "Compile the sources of the slowest targets together" ON)
option(MIRSCOPE_TESTS "Build the tests" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers
                    $<$<BOOL:${MIRSCOPE_WERROR}>:-Werror>)

# Clang reports a deprecation inside libstdc++ 12's own std::stable_sort.
add_compile_options($<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)
# GCC takes the sources of a unity build for headers.
add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>)

find_package(fmt REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(tsl-robin-map REQUIRED)
pkg_check_modules(ZSTD REQUIRED IMPORTED_TARGET libzstd)

find_package(LLVM CONFIG REQUIRED HINTS /usr/lib/llvm-22/lib/cmake/llvm)
if(NOT LLVM_VERSION_MAJOR EQUAL 22 OR NOT "AMDGPU" IN_LIST LLVM_TARGETS_TO_BUILD)
  message(FATAL_ERROR "mirscope needs LLVM 22 with the AMDGPU target, and found "
                      "${LLVM_PACKAGE_VERSION} in ${LLVM_DIR}; set -DLLVM_DIR")
endif()

# The analyses make many small objects, and spend a third of their time in glibc's allocator. LLVM
# gains up to a fifth.
add_library(mirscope_allocator INTERFACE)
if(NOT CMAKE_CXX_FLAGS_RELEASE MATCHES "-fsanitize")
  find_library(MIMALLOC_LIBRARY mimalloc REQUIRED)
  target_link_libraries(mirscope_allocator INTERFACE ${MIMALLOC_LIBRARY})
  find_path(MIMALLOC_INCLUDE_DIR mimalloc.h PATH_SUFFIXES mimalloc REQUIRED)
  target_include_directories(mirscope_allocator SYSTEM INTERFACE ${MIMALLOC_INCLUDE_DIR})
  target_compile_definitions(mirscope_allocator INTERFACE MIRSCOPE_MIMALLOC)
endif()

# Sets `variable` to the C++ sources in and under the current folder.
function(mirscope_sources variable)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  set(${variable} ${sources} PARENT_SCOPE)
endfunction()

# Makes the current folder of core/ the library mirscope_NAME, which uses the libraries that follow.
function(mirscope_library name)
  mirscope_sources(sources)
  add_library(mirscope_${name} STATIC ${sources})
  target_include_directories(mirscope_${name} PUBLIC ${PROJECT_SOURCE_DIR}/core)
  target_link_libraries(mirscope_${name} PUBLIC ${ARGN})
endfunction()

# Compiles a target's sources together. The templates of JSON, GoogleTest and LLVM cost about ten
# seconds in each file that uses them. File-local names must then differ across the target.
function(mirscope_build_as_one target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${MIRSCOPE_UNITY} UNITY_BUILD_BATCH_SIZE 0)
endfunction()

# Adds each folder of `parent` that has a CMakeLists.txt.
function(mirscope_add_folders parent)
  file(GLOB lists CONFIGURE_DEPENDS ${parent}/*/CMakeLists.txt)
  foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory(${folder})
  endforeach()
endfunction()

mirscope_add_folders(${PROJECT_SOURCE_DIR}/core)
mirscope_add_folders(${PROJECT_SOURCE_DIR}/app)
add_subdirectory(assets)

if(MIRSCOPE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

# The programs find each other and their files relative to bin, so the layout is fixed and the
# prefix is free. The worker must not be stripped: its symbols name LLVM's functions.
set_target_properties(mirscope PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS mirscope DESTINATION bin)
install(PROGRAMS $<TARGET_FILE:mirscope-worker> DESTINATION bin)
install(FILES README.md CHANGELOG.md LICENSE DESTINATION share/doc/mirscope)
install(DIRECTORY docs DESTINATION share/doc/mirscope PATTERN regenerate EXCLUDE)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The mirscope authors")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
# For llvm-reduce.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS llvm-22)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)
