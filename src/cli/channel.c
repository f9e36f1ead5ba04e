#include "cli/channel.h"

#include <errno.h>
#include <sys/socket.h>

bool rp_channel_transfer(int channel, void *bytes, size_t size_bytes, bool sending) {
    for (char *at = bytes; size_bytes;) {
        ssize_t done = sending ? send(channel, at, size_bytes, MSG_NOSIGNAL)
                               : recv(channel, at, size_bytes, 0);
        if (done < 0 && errno == EINTR)
            continue;
        if (done <= 0)
            return false;
        at += done;
        size_bytes -= (size_t)done;
    }
    return true;
}
