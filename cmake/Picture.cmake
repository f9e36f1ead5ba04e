# What the composer needs beyond its own folder: a font to build in, and the reader of models.

find_file(REPRISE_FONT DejaVuSans.ttf
    PATHS /usr/share/fonts /usr/local/share/fonts
    PATH_SUFFIXES truetype/dejavu dejavu-sans-fonts dejavu TTF truetype
    DOC "The TrueType font that is built into the player")
if(NOT REPRISE_FONT)
    message(FATAL_ERROR "The player's font is missing. Install DejaVu Sans (fonts-dejavu-core on "
        "Debian), name another with -DREPRISE_FONT=FILE.ttf, "
        "or build without the player with -DREPRISE_PLAYER=OFF.")
endif()
set_source_files_properties(src/player/picture/text.c PROPERTIES
    COMPILE_DEFINITIONS "RP_FONT_FILE=\"${REPRISE_FONT}\""
    OBJECT_DEPENDS ${REPRISE_FONT})

target_sources(reprise_player_parts PRIVATE src/engine/model_depth.c src/engine/model_import.c
    src/engine/model_parts.c)
target_link_libraries(reprise_player_parts PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
