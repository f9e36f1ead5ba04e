# lib/reprise/player.so: the window, the renderer and the mixer. The tool opens it only to play or
# edit, so nothing else needs graphics or sound libraries. It finds the API in the tool.

find_package(PkgConfig)
if(PKG_CONFIG_FOUND)
    pkg_check_modules(PLAYER IMPORTED_TARGET sdl2 epoxy openal stb)
endif()
if(NOT PLAYER_FOUND)
    message(FATAL_ERROR "SDL2, libepoxy, OpenAL or stb is missing. Install them (pkg-config, "
        "libsdl2-dev, libepoxy-dev, libopenal-dev and libstb-dev on Debian), "
        "or build without the player with -DREPRISE_PLAYER=OFF.")
endif()

reprise_glob_layers(player_sources player/picture player/gl player/sound player/window)
add_library(reprise_player_parts STATIC ${player_sources})
set_target_properties(reprise_player_parts PROPERTIES POSITION_INDEPENDENT_CODE ON)
reprise_product_options(reprise_player_parts)
target_include_directories(reprise_player_parts
    PUBLIC $<TARGET_PROPERTY:reprise_core,INTERFACE_INCLUDE_DIRECTORIES>)
target_include_directories(reprise_player_parts SYSTEM PRIVATE ${ASSIMP_INCLUDE_DIR})
target_compile_options(reprise_player_parts PRIVATE ${REPRISE_DETERMINISM_FLAGS})
target_link_libraries(reprise_player_parts PUBLIC PkgConfig::PLAYER m)
