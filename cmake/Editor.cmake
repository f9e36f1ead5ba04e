# Reprise::inspector: the editor's server and scene document, with the bytes of its page.

find_path(CIVETWEB_INCLUDE_DIR civetweb.h)
find_library(CIVETWEB_LIBRARY civetweb)
if(NOT CIVETWEB_INCLUDE_DIR OR NOT CIVETWEB_LIBRARY OR CIVETWEB_LIBRARY MATCHES "\\.a$")
    message(FATAL_ERROR "civetweb's shared library is missing. Install it (libcivetweb-dev on "
        "Debian), or build the core alone with -DREPRISE_CONTENT=OFF.")
endif()
# It is not linked: src/editor/civet.c opens it, by its soname, when a server starts.
reprise_open_at_run_time(CIVETWEB src/editor/civet.c)

set(web_folder ${PROJECT_SOURCE_DIR}/src/editor/web)
set(web_source ${PROJECT_BINARY_DIR}/generated/web_files.c)
file(GLOB_RECURSE web_files CONFIGURE_DEPENDS RELATIVE ${web_folder} ${web_folder}/*)
list(FILTER web_files EXCLUDE REGEX "(^|/)(\\.|node_modules/)|~$")
list(TRANSFORM web_files PREPEND ${web_folder}/ OUTPUT_VARIABLE web_paths)
add_custom_command(OUTPUT ${web_source}
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${web_folder} "-DFILES=${web_files}" -DOUTPUT=${web_source}
        -P ${CMAKE_CURRENT_LIST_DIR}/EmbedPage.cmake
    DEPENDS ${web_paths} ${CMAKE_CURRENT_LIST_DIR}/EmbedPage.cmake
    COMMENT "Embedding the editor's page"
    VERBATIM)

reprise_add_library(inspector editor editor/document)
target_sources(reprise_inspector PRIVATE ${web_source})
set_source_files_properties(${web_source} PROPERTIES COMPILE_OPTIONS -Wno-overlength-strings)
target_include_directories(reprise_inspector
    SYSTEM PRIVATE ${CIVETWEB_INCLUDE_DIR} ${XXHASH_INCLUDE_DIR})
target_compile_definitions(reprise_inspector PRIVATE _DEFAULT_SOURCE _XOPEN_SOURCE=700)
target_link_libraries(reprise_inspector
    PUBLIC reprise_lab PRIVATE Reprise::jansson Threads::Threads ${CMAKE_DL_LIBS})
target_link_libraries(reprise_all INTERFACE reprise_inspector)
