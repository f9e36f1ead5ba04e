# The man page and the shells' completions. The tool writes them whenever it has been linked, so
# they are always its own.

# A sanitized tool cannot start on every kernel, and that must not fail its build.
if(REPRISE_SANITIZE)
    return()
endif()

function(reprise_add_help format folder name)
    set(file ${PROJECT_BINARY_DIR}/generated/${name})
    add_custom_command(TARGET reprise POST_BUILD
        COMMAND reprise manual --format ${format} > ${file}
        BYPRODUCTS ${file}
        VERBATIM)
    install(FILES ${file} DESTINATION ${folder})
endfunction()

reprise_add_help(man ${CMAKE_INSTALL_MANDIR}/man1 reprise.1)
reprise_add_help(bash ${CMAKE_INSTALL_DATADIR}/bash-completion/completions reprise)
reprise_add_help(fish ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d reprise.fish)
reprise_add_help(zsh ${CMAKE_INSTALL_DATADIR}/zsh/site-functions _reprise)
