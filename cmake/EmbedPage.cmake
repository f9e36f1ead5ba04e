# A script that writes the FILES of FOLDER into OUTPUT, as the C array rp_web_files.

set(rows "")
foreach(name IN LISTS FILES)
    file(READ ${FOLDER}/${name} bytes HEX)
    file(SIZE ${FOLDER}/${name} size)
    string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
    string(APPEND rows "{\"/${name}\", \"${bytes}\", ${size}},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"editor/site.h\"\nconst rp_web_file rp_web_files[] = {\n${rows}{0}};\n")
