// reprise.json.
#ifndef REPRISE_PROJECT_SETTINGS_H
#define REPRISE_PROJECT_SETTINGS_H

#include "project/project.h"

// Puts the file's settings, if there is such a file, into `project`.
rp_status rp_settings_read(rp_project *project, rp_error *error);

#endif
