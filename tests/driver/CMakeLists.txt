mirscope_test(driver mirscope_driver)
add_dependencies(test_driver mirscope mirscope-worker)
mirscope_build_as_one(test_driver)
