# The notices of the works that are built into Reprise. They are copied from this machine into
# share/reprise/notices, where `reprise package` and the install rules take them.

set(REPRISE_NOTICES "")

function(reprise_add_notice name package)
    string(TOUPPER REPRISE_${name}_NOTICE variable)
    set(${variable} /usr/share/doc/${package}/copyright
        CACHE FILEPATH "The copyright notice and licence of ${name}")
    if(NOT EXISTS "${${variable}}")
        message(WARNING "${${variable}} is missing, so packages will lack the notice of ${name}. "
            "Name another file with -D${variable}=FILE.")
        set(REPRISE_MISSING_NOTICES ${REPRISE_MISSING_NOTICES} ${variable} PARENT_SCOPE)
        return()
    endif()
    set(copy ${PROJECT_BINARY_DIR}/share/reprise/notices/${name}.txt)
    configure_file("${${variable}}" ${copy} COPYONLY)
    set(REPRISE_NOTICES ${REPRISE_NOTICES} ${copy} PARENT_SCOPE)
endfunction()

reprise_add_notice(xxhash libxxhash-dev)
if(REPRISE_CONTENT)
    reprise_add_notice(lua liblua5.4-dev)
    if(REPRISE_PLAYER)
        reprise_add_notice(font fonts-dejavu-core)
        reprise_add_notice(stb libstb-dev)
    endif()
endif()
