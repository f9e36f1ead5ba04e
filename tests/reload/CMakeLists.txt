# The test is a host with its own loop, and links as one does.
reprise_add_c_test(test_reload test_reload.c)
target_link_libraries(test_reload PRIVATE Reprise::reload)
set_tests_properties(test_reload PROPERTIES LABELS threads)
add_dependencies(threaded_tests test_reload)
