# One program, since linking takes longer than any of these tests.
file(GLOB sources CONFIGURE_DEPENDS *.c)
reprise_add_c_test(test_script ${sources} ../world/support.c)
target_link_libraries(test_script PRIVATE Reprise::reload)
