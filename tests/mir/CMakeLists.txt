mirscope_test(mir)
mirscope_build_as_one(test_mir)
