# Reprise::reload, and bin/reprise. A game's module finds the whole API in the program that loads
# it, so both keep and export all of it.

reprise_add_library(project project)
target_link_libraries(reprise_project
    PUBLIC reprise_script reprise_physics PRIVATE Reprise::jansson Threads::Threads ${CMAKE_DL_LIBS})
target_include_directories(reprise_project SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
file(RELATIVE_PATH headers_from_tool ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
target_compile_definitions(reprise_project PRIVATE
    _XOPEN_SOURCE=700
    RP_INSTALLED_HEADERS="${headers_from_tool}"
    RP_SOURCE_HEADERS="${PROJECT_SOURCE_DIR}/include")

add_library(reprise_reload INTERFACE)
add_library(Reprise::reload ALIAS reprise_reload)
set_target_properties(reprise_reload PROPERTIES EXPORT_NAME reload)
target_link_libraries(reprise_reload
    INTERFACE reprise_project reprise_script reprise_lab reprise_net)
set(whole_api $<TARGET_FILE:Reprise::physics> $<TARGET_FILE:Reprise::engine>
    $<TARGET_FILE:Reprise::script> $<TARGET_FILE:Reprise::lab> $<TARGET_FILE:Reprise::net>
    $<TARGET_FILE:Reprise::content> $<TARGET_FILE:Reprise::core>)
list(JOIN whole_api "," whole_api)
target_link_options(reprise_reload INTERFACE
    "-Wl,--export-dynamic,--whole-archive,${whole_api},--no-whole-archive")

# The tool holds the bytes of the Lua annotations, so that it needs no file beside it.
set(annotations_source ${PROJECT_BINARY_DIR}/generated/annotation_texts.c)
set(definitions "#include \"cli/annotations.h\"\n")
foreach(name reprise game)
    set(file ${PROJECT_SOURCE_DIR}/src/cli/annotations/${name}.lua)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
    file(READ ${file} bytes HEX)
    string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
    string(APPEND definitions "const unsigned char rp_annotations_${name}_lua[] = {${bytes}0};\n")
endforeach()
file(CONFIGURE OUTPUT ${annotations_source} CONTENT "${definitions}")

reprise_glob_layers(tool_sources
    cli cli/edit cli/help cli/online cli/package cli/play cli/shrink cli/sweep cli/viewport)
add_executable(reprise ${tool_sources} ${annotations_source})
add_executable(Reprise::tool ALIAS reprise)
set_target_properties(reprise PROPERTIES
    EXPORT_NAME tool
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
reprise_product_options(reprise)
target_link_libraries(reprise PRIVATE
    reprise_inspector reprise_reload Reprise::jansson ${CMAKE_DL_LIBS})
target_include_directories(reprise SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
file(RELATIVE_PATH libraries_from_tool ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
target_compile_definitions(reprise PRIVATE _XOPEN_SOURCE=700)
set_property(SOURCE src/cli/plugin.c APPEND PROPERTY COMPILE_DEFINITIONS
    RP_INSTALLED_LIBRARIES="${libraries_from_tool}")
file(RELATIVE_PATH data_from_tool ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR})
set_property(SOURCE src/cli/package/notices.c APPEND PROPERTY COMPILE_DEFINITIONS
    RP_INSTALLED_DATA="${data_from_tool}")

# Sweeps under mpirun go through bin/reprise-mpi, so that the tool itself needs no MPI.
find_package(MPI QUIET COMPONENTS C)
if(MPI_C_FOUND)
    add_executable(reprise-mpi src/cli/mpi/relay.c)
    set_target_properties(reprise-mpi PROPERTIES
        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin
        INSTALL_RPATH_USE_LINK_PATH ON)
    reprise_product_options(reprise-mpi)
    target_link_libraries(reprise-mpi PRIVATE MPI::MPI_C)
    # MPI libraries leak, and replace the allocator's calls as a sanitizer does.
    target_compile_options(reprise-mpi PRIVATE -fno-sanitize=all)
    target_link_options(reprise-mpi PRIVATE -fno-sanitize=all)
    add_dependencies(reprise reprise-mpi)
    if(REPRISE_INSTALL)
        install(TARGETS reprise-mpi)
    endif()
endif()

if(REPRISE_INSTALL)
    install(TARGETS reprise_project reprise_reload EXPORT RepriseContent)
endif()
