# Defines Reprise::zip if libzip is there. Not every system ships its CMake package.
# This file is installed with the package.

find_path(ZIP_INCLUDE_DIR zip.h)
find_library(ZIP_LIBRARY zip)
if(ZIP_INCLUDE_DIR AND ZIP_LIBRARY AND NOT TARGET Reprise::zip)
    add_library(Reprise::zip UNKNOWN IMPORTED)
    set_target_properties(Reprise::zip PROPERTIES
        IMPORTED_LOCATION "${ZIP_LIBRARY}"
        INTERFACE_INCLUDE_DIRECTORIES "${ZIP_INCLUDE_DIR}")
endif()
