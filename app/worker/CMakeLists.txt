add_executable(mirscope-worker main.cpp)
target_link_libraries(mirscope-worker PRIVATE mirscope_capture mirscope_llvm
                      $<TARGET_NAME_IF_EXISTS:mirscope_fixes>)
target_compile_definitions(mirscope-worker PRIVATE $<$<TARGET_EXISTS:mirscope_fixes>:MIRSCOPE_FIXES>)
target_link_options(mirscope-worker PRIVATE LINKER:--gc-sections LINKER:--as-needed -no-pie)
add_dependencies(mirscope mirscope-worker)
