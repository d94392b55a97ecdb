/* stream.h - frames in and out of a socket, without ever blocking. */
#ifndef TA_MAPD_STREAM_H
#define TA_MAPD_STREAM_H

#include <stdbool.h>

#include "lib/protocol/frame.h"
#include "mapd/waits.h"

struct stream {
    int fd; /* -1 once closed */
    short ready;
    struct ta_buffer out; /* append frames here */
    size_t sent;

    char header[TA_FRAME_HEADER_BYTES];
    size_t header_bytes;
    struct ta_frame frame;
    size_t body_bytes;
    struct ta_buffer body;
    int sink; /* if not -1, bodies go to this file; it is not owned */
};

enum stream_event {
    STREAM_WAIT,
    STREAM_PIECE,  /* part of a body came */
    STREAM_HEADER, /* frame is set, and nothing is allocated for it yet */
    STREAM_FRAME,  /* body is whole, until the next call */
    STREAM_CLOSED,
    STREAM_FAILED,
};

/* Takes fd, which may be -1. */
struct stream stream_over(int fd);
void stream_close(struct stream *stream);

void stream_watch(struct stream *stream, short events, struct waits *waits);

/* Takes one bounded step, so that no peer can hold up the others. */
enum stream_event stream_read(struct stream *stream, unsigned expected,
                              struct ta_error *err);

/* Send what the socket will take. out is empty once all has gone. After a
 * failure, what was left is dropped. */
int stream_flush(struct stream *stream);

#endif
