if(NOT TARGET reprise_player_parts)
    return()
endif()

reprise_add_c_test(test_renderer test_renderer.c studio.c light.c surfaces.c)
target_compile_definitions(test_renderer PRIVATE _POSIX_C_SOURCE=200809L)
target_link_libraries(test_renderer PRIVATE reprise_player_parts reprise_testing)
