// What `reprise new` puts into a project, apart from reprise.json.
#ifndef REPRISE_CLI_NEW_FILES_H
#define REPRISE_CLI_NEW_FILES_H

typedef struct rp_new_file {
    const char *path;
    const char *text; // Null for a folder, which comes before its files.
} rp_new_file;

// Those of every project, and those of each language. Each list ends with one that has no path.
extern const rp_new_file rp_new_files[], rp_new_c_files[], rp_new_lua_files[];

// The value of "input" in reprise.json.
extern const char rp_new_input[];

#endif
