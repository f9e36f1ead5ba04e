// The functions of Actors that only look.
#ifndef REPRISE_SCRIPT_FINDING_H
#define REPRISE_SCRIPT_FINDING_H

#include "script/vm.h"

extern const luaL_Reg rp_finding_functions[];

#endif
