mirscope_test(import mirscope_import)
