foreach(way IN ITEMS tarball deb clone)
  add_test(NAME install-${way} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/elsewhere.sh ${way}
                                       ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
  set_tests_properties(install-${way} PROPERTIES TIMEOUT 1500 SKIP_RETURN_CODE 77
                                                 RESOURCE_LOCK packaging)
endforeach()
