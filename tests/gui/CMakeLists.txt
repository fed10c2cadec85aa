mirscope_test(gui mirscope_gui)
add_dependencies(test_gui mirscope mirscope-worker)
mirscope_build_as_one(test_gui)
