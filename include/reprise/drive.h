// Driving a world by requests in JSON: one request's text in, one answer's text out.
// docs/drive.md has the protocol. These calls are for the host, between ticks, and are in
// Reprise::lab.
#ifndef REPRISE_DRIVE_H
#define REPRISE_DRIVE_H

#include <reprise/game.h>

RP_BEGIN_DECLARATIONS

/// The version of the protocol.
#define RP_DRIVE_PROTOCOL 1

/// A longer request is refused unread.
#define RP_DRIVE_MAX_REQUEST_BYTES (16 << 20)

/// One client's dealings with a world, and the snapshots and forks that it has made.
typedef struct rp_drive rp_drive;

/// The world must outlive the drive, and gives it its memory. The host may go on using the world
/// between requests. Returns null on failure, with the reason in rp_world_error.
RP_API rp_drive *rp_drive_create(rp_world *world);

/// Frees the drive with its snapshots and forks, and leaves the world. Null is ignored.
RP_API void rp_drive_destroy(rp_drive *drive);

/// Carries out a request, which may be any bytes. The answer is always a JSON object in UTF-8, with
/// a terminator and no line break. It lasts until the next call on this drive.
RP_API const char *rp_drive_answer(rp_drive *drive, const char *request, size_t size_bytes);

RP_END_DECLARATIONS

#endif
