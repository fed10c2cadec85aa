add_executable(mirscope-worker main.cpp)
target_link_libraries(mirscope-worker PRIVATE mirscope_allocator mirscope_capture mirscope_fixes mirscope_llvm)
# Relocating LLVM's tables at each start would take longer than recording a small test.
target_link_options(mirscope-worker PRIVATE LINKER:--gc-sections LINKER:--as-needed -no-pie)
add_dependencies(mirscope mirscope-worker)
