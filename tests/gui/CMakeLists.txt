mirscope_test(gui mirscope_gui)
mirscope_build_as_one(test_gui)
