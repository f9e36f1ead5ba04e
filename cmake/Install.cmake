# `cmake --install`. Nothing installed holds the prefix, so the whole of it can be moved.

include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Reprise)

install(DIRECTORY include/reprise TYPE INCLUDE)
install(FILES ${REPRISE_NOTICES} DESTINATION ${CMAKE_INSTALL_DATADIR}/reprise/notices)
install(TARGETS reprise_core EXPORT RepriseCore)
install(EXPORT RepriseCore NAMESPACE Reprise:: DESTINATION ${package_folder})
set(pc_libraries -lreprise_core)
set(pc_requires "")
if(REPRISE_CONTENT)
    install(TARGETS reprise_content reprise_lab reprise_script reprise_engine reprise_physics
        reprise_net reprise_inspector reprise EXPORT RepriseContent)
    install(EXPORT RepriseContent NAMESPACE Reprise:: DESTINATION ${package_folder})
    install(DIRECTORY src/cli/annotations/ DESTINATION ${CMAKE_INSTALL_DATADIR}/reprise/lua)
    install(DIRECTORY docs/ DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/reprise)
    list(PREPEND pc_libraries -lreprise_inspector -lreprise_net
        -lreprise_physics -lreprise_engine -lreprise_script -lreprise_lab -lreprise_content)
    set(pc_requires "jansson libzstd libzip")
endif()

configure_package_config_file(cmake/RepriseConfig.cmake.in RepriseConfig.cmake
    INSTALL_DESTINATION ${package_folder})
write_basic_package_version_file(RepriseConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES
    ${PROJECT_BINARY_DIR}/RepriseConfig.cmake ${PROJECT_BINARY_DIR}/RepriseConfigVersion.cmake
    cmake/RepriseGame.cmake cmake/RepriseJansson.cmake cmake/RepriseZstd.cmake cmake/RepriseZip.cmake
    DESTINATION ${package_folder})

file(RELATIVE_PATH pc_headers
    ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
if(REPRISE_SANITIZE)
    list(APPEND pc_libraries -fsanitize=${REPRISE_SANITIZE})
endif()
list(JOIN pc_libraries " " pc_libraries)
list(JOIN REPRISE_DETERMINISM_FLAGS " " pc_flags)
configure_file(cmake/reprise.pc.in reprise.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/reprise.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
