// Standard output is turned aside at its descriptor. Standard error's descriptor must stay, for the
// report of a crash, so only its stream is replaced, where the C library allows that.
#include "cli/quiet.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

void rp_set_quiet(void *context, bool quiet) {
    static FILE *nowhere, *loud_errors;
    static int loud_output = -1;
    (void)context;
    if (!nowhere && quiet) {
        loud_errors = stderr;
        loud_output = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
        nowhere = loud_output < 0 ? NULL : fopen("/dev/null", "we");
    }
    if (!nowhere)
        return;
    fflush(stdout);
    dup2(quiet ? fileno(nowhere) : loud_output, STDOUT_FILENO);
#ifdef __GLIBC__
    stderr = quiet ? nowhere : loud_errors;
#else
    (void)loud_errors;
#endif
}
