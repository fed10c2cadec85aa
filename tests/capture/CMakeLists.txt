mirscope_test(capture mirscope_driver mirscope_analysis)
mirscope_build_as_one(test_capture)

# The suite is recorded once. Tests that require the fixture `suite_traces` find the traces here.
set_tests_properties(capture PROPERTIES FIXTURES_SETUP suite_traces
                     ENVIRONMENT MIRSCOPE_SUITE_TRACES=${PROJECT_BINARY_DIR}/suite-traces)
