# bin/reprise. A game's module finds the whole API in it, so it keeps and exports all of it.

reprise_glob_layers(tool_sources project cli)
add_executable(reprise ${tool_sources})
add_executable(Reprise::tool ALIAS reprise)
set_target_properties(reprise PROPERTIES
    EXPORT_NAME tool
    ENABLE_EXPORTS ON
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
reprise_product_options(reprise)
target_link_libraries(reprise
    PRIVATE reprise_lab reprise_content reprise_core Reprise::jansson ${CMAKE_DL_LIBS})
set_property(TARGET reprise PROPERTY LINK_LIBRARY_OVERRIDE
    "WHOLE_ARCHIVE,reprise_lab,reprise_content,reprise_core")
target_include_directories(reprise SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})

file(RELATIVE_PATH headers_from_tool ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
target_compile_definitions(reprise PRIVATE
    _XOPEN_SOURCE=700
    RP_INSTALLED_HEADERS="${headers_from_tool}"
    RP_SOURCE_HEADERS="${PROJECT_SOURCE_DIR}/include")
