# A script for CPack, which works out what the .deb depends on. CPack's own search would miss the
# libraries that are opened at run time, and would make everyone install MPI.

if(CPACK_REPRISE_MISSING_NOTICES)
    message(FATAL_ERROR "The package would lack a notice. Set ${CPACK_REPRISE_MISSING_NOTICES}.")
endif()
find_program(shlibdeps dpkg-shlibdeps)
if(NOT shlibdeps)
    message(FATAL_ERROR "dpkg-shlibdeps is missing. Install it (dpkg-dev on Debian).")
endif()

set(build ${CPACK_REPRISE_BUILD_DIR})
set(programs ${build}/bin/reprise)
# What a program that links the static libraries needs.
set(depends libc6-dev libjansson-dev libzip-dev libzstd-dev)
if(CPACK_REPRISE_PLAYER)
    list(APPEND programs ${build}/lib/reprise/player.so)
    list(APPEND depends libegl1 libgl1)
endif()
if(CPACK_REPRISE_MPI)
    list(APPEND programs -dSuggests ${build}/bin/reprise-mpi)
endif()

file(WRITE ${build}/shlibdeps/debian/control "")
execute_process(COMMAND ${shlibdeps} -O --warnings=0 ${programs}
    WORKING_DIRECTORY ${build}/shlibdeps OUTPUT_VARIABLE fields COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCH "shlibs:Depends=([^\n]*)" found "${fields}")
string(REPLACE ", " ";" linked "${CMAKE_MATCH_1}")
string(REGEX MATCH "shlibs:Suggests=([^\n]*)" found "${fields}")
string(JOIN ", " CPACK_DEBIAN_PACKAGE_SUGGESTS cmake pkg-config ${CMAKE_MATCH_1})

execute_process(COMMAND dpkg-query --search ${CPACK_REPRISE_OPENED_LIBRARIES}
    OUTPUT_VARIABLE owners COMMAND_ERROR_IS_FATAL ANY)
string(REGEX REPLACE ": [^\n]*\n" ";" owners "${owners}")
execute_process(
    COMMAND dpkg-query --show [[--showformat=${Package} (>= ${source:Upstream-Version})\n]] ${owners}
    OUTPUT_VARIABLE opened OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
string(REPLACE "\n" ";" opened "${opened}")

list(APPEND depends ${linked} ${opened})
list(SORT depends)
list(JOIN depends ", " CPACK_DEBIAN_PACKAGE_DEPENDS)
