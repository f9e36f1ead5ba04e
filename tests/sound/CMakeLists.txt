if(NOT TARGET reprise_player_parts)
    return()
endif()

reprise_add_c_test(test_sound
    test_sound.c hearing.c ../assets/project.c ../world/support.c)
target_compile_definitions(test_sound PRIVATE _XOPEN_SOURCE=700)
target_link_libraries(test_sound PRIVATE reprise_player_parts Reprise::engine Reprise::zip)
# So that a test decides how long a file takes to load, and when the device is unplugged.
target_link_options(test_sound PRIVATE LINKER:--wrap=rp_asset_read,--wrap=alcGetIntegerv)
