# lib/reprise/player.so: the window, the renderer and the mixer. The tool opens it only to play or
# edit, so nothing else needs graphics or sound libraries. It finds the API in the tool.

find_package(PkgConfig)
if(PKG_CONFIG_FOUND)
    pkg_check_modules(PLAYER IMPORTED_TARGET sdl2>=2.0.22 epoxy openal>=1.18 stb)
endif()
if(NOT PLAYER_FOUND)
    message(FATAL_ERROR "SDL2 2.0.22 or later, libepoxy, OpenAL 1.18 or later, or stb is missing. "
        "Install them (pkg-config, libsdl2-dev, libepoxy-dev, libopenal-dev and libstb-dev on "
        "Debian), or build without the player with -DREPRISE_PLAYER=OFF.")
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
include(cmake/Picture.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/Shaders.cmake)

# The tool hides what is not API, so the plugin has its own copy of the little that it needs of that.
reprise_glob_layers(plugin_sources player)
add_library(reprise_player MODULE ${plugin_sources}
    src/base/map.c src/base/memory.c src/base/message.c src/view/controls.c)
set_target_properties(reprise_player PROPERTIES
    PREFIX ""
    OUTPUT_NAME player
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/reprise
    LINK_DEPENDS ${PROJECT_SOURCE_DIR}/src/player/exports.map)
reprise_product_options(reprise_player)
target_include_directories(reprise_player SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
target_link_libraries(reprise_player PRIVATE reprise_player_parts)
target_link_options(reprise_player PRIVATE
    "LINKER:--version-script=${PROJECT_SOURCE_DIR}/src/player/exports.map")
add_dependencies(reprise reprise_player)
if(REPRISE_INSTALL)
    install(TARGETS reprise_player DESTINATION ${CMAKE_INSTALL_LIBDIR}/reprise)
endif()
