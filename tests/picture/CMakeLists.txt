if(NOT TARGET reprise_player_parts)
    return()
endif()

reprise_add_c_test(test_picture test_picture.c easel.c scenes.c assets.c particles.c pixels.c
    ../animation/models.c ../assets/project.c ../world/support.c)
target_compile_definitions(test_picture PRIVATE _XOPEN_SOURCE=700 FONT_FILE="${REPRISE_FONT}")
target_link_libraries(test_picture PRIVATE reprise_player_parts Reprise::engine Reprise::zip)
# So that a test decides how long a file takes to load.
target_link_options(test_picture PRIVATE LINKER:--wrap=rp_asset_read)
