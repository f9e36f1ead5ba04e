// Each player has a camera, and one more frames all the heroes. A machine's `frame` chooses.
#ifndef CAMERA_H
#define CAMERA_H

#include <reprise/reprise.h>

void shake_cameras(rp_world *world, float metres);
rp_actor shared_camera(rp_world *world);

#endif
