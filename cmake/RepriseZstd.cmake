# Defines Reprise::zstd if zstd is there. Not every system ships its CMake package.
# This file is installed with the package.

find_path(ZSTD_INCLUDE_DIR zstd.h)
find_library(ZSTD_LIBRARY zstd)
if(ZSTD_INCLUDE_DIR AND ZSTD_LIBRARY AND NOT TARGET Reprise::zstd)
    add_library(Reprise::zstd UNKNOWN IMPORTED)
    set_target_properties(Reprise::zstd PROPERTIES
        IMPORTED_LOCATION "${ZSTD_LIBRARY}"
        INTERFACE_INCLUDE_DIRECTORIES "${ZSTD_INCLUDE_DIR}")
endif()
