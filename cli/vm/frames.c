/* A frame is its kind and its length, then its data. */
#include "cli/vm/frames.h"

#include "base/files.h"

#include <errno.h>
#include <unistd.h>

static bool read_all(int descriptor, void *data, size_t bytes) {
    for (size_t done = 0; done < bytes;) {
        ssize_t taken = read(descriptor, (char *)data + done, bytes - done);
        if (taken > 0)
            done += taken;
        else if (taken == 0 || errno != EINTR)
            return false;
    }
    return true;
}

bool frame_send(int port, enum frame_kind kind, const void *data, size_t bytes) {
    const uint32_t header[] = {kind, bytes};
    return weft_write_all(port, header, sizeof header) && weft_write_all(port, data, bytes);
}

bool frame_receive(int port, struct frame *frame) {
    if (!read_all(port, frame, offsetof(struct frame, data)) || frame->bytes > FRAME_MOST_BYTES)
        return false;
    frame->data[frame->bytes] = '\0';
    return read_all(port, frame->data, frame->bytes);
}
