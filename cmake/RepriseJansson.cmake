# Defines Reprise::jansson if jansson is there. Debian ships no CMake package for it.
# This file is installed with the package.

find_path(JANSSON_INCLUDE_DIR jansson.h)
find_library(JANSSON_LIBRARY jansson)
if(JANSSON_INCLUDE_DIR AND JANSSON_LIBRARY AND NOT TARGET Reprise::jansson)
    add_library(Reprise::jansson UNKNOWN IMPORTED)
    set_target_properties(Reprise::jansson PROPERTIES
        IMPORTED_LOCATION "${JANSSON_LIBRARY}"
        INTERFACE_INCLUDE_DIRECTORIES "${JANSSON_INCLUDE_DIR}")
endif()
