mirscope_test(isa mirscope_isa mirscope_load)
mirscope_build_as_one(test_isa)
