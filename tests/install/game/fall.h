#ifndef FALL_H
#define FALL_H

#include <reprise/reprise.h>

RP_COMPONENT(Fall, RP_FIELD(float, speed), RP_FIELD(float, height));

#endif
