mirscope_test(passes mirscope_passes)
