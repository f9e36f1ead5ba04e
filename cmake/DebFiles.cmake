# A script for CPack, which puts the installed files as Debian wants them before they are packed.

set(share ${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX}/share)
execute_process(COMMAND gzip -9n ${share}/man/man1/reprise.1 COMMAND_ERROR_IS_FATAL ANY)
file(RENAME ${share}/zsh/site-functions ${share}/zsh/vendor-completions)

set(text "Reprise has these works of others built in. Their notices follow.\n")
foreach(notice IN LISTS CPACK_REPRISE_NOTICES)
    cmake_path(GET notice STEM name)
    file(READ ${notice} words)
    string(APPEND text "\n======== ${name}\n\n${words}")
endforeach()
file(WRITE ${share}/doc/reprise/copyright "${text}")
file(CHMOD ${share}/doc/reprise/copyright
    PERMISSIONS OWNER_READ OWNER_WRITE GROUP_READ WORLD_READ)
