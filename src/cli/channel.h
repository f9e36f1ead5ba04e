// A socket between the tool and a child process.
#ifndef REPRISE_CLI_CHANNEL_H
#define REPRISE_CLI_CHANNEL_H

#include <stdbool.h>
#include <stddef.h>

// Sends or receives all of the bytes. Returns false if the other end has gone, or on an error.
bool rp_channel_transfer(int channel, void *bytes, size_t size_bytes, bool sending);

#endif
