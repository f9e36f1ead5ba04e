# Embeds each src/player/gl/shaders/NAME.glsl in the player, as the text rp_glsl_NAME.

file(GLOB shader_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/player/gl/shaders/*.glsl)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${shader_files})
set(shader_texts "")
foreach(file IN LISTS shader_files)
    cmake_path(GET file STEM name)
    file(READ ${file} bytes HEX)
    string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
    string(APPEND shader_texts "const char rp_glsl_${name}[] = {${bytes}0};\n")
endforeach()
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/shaders.c CONTENT "${shader_texts}")
target_sources(reprise_player_parts PRIVATE ${PROJECT_BINARY_DIR}/shaders.c)
target_link_libraries(reprise_player_parts PUBLIC ${CMAKE_DL_LIBS})
