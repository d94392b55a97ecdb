/* frame.h - one message on a stream: a fixed header, then its body.
 * docs/protocol.md has the layout. */
#ifndef TA_PROTOCOL_FRAME_H
#define TA_PROTOCOL_FRAME_H

#include <stddef.h>
#include <stdint.h>

#include "lib/base/buffer.h"
#include "lib/base/error.h"
#include "lib/base/wire.h"

/* Of sockets, and of what mapd caches. Readers skip unknown fields, so it rises
 * with any field that must not be ignored, and with the cost model. */
#define TA_PROTOCOL_VERSION 2
#define TA_FRAME_HEADER_BYTES 16

/* These numbers are on the wire and in files. */
enum ta_frame_type {
    TA_FRAME_REQUEST = 1,
    TA_FRAME_ANSWER = 2,
    TA_FRAME_VERDICT = 3,
    TA_FRAME_SEND_PROFILE = 4, /* no body */
    TA_FRAME_PROFILE = 5,      /* the profile's bytes as they are */
    TA_FRAME_ASK_STATUS = 6,   /* no body */
    TA_FRAME_STATUS = 7,
    TA_FRAME_TASK = 8,    /* from mapd to a worker */
    TA_FRAME_BETTER = 9,  /* from a worker: an answer that may be improved */
    TA_FRAME_SURVEY = 10, /* from a worker that has read the machine */
    TA_FRAME_JOURNAL_ENTRY = 16,
};

/* A set of types, as in TA_FRAME_BIT(a) | TA_FRAME_BIT(b). */
#define TA_FRAME_BIT(type) (1U << (type))

struct ta_frame {
    enum ta_frame_type type;
    uint32_t size; /* of the body */
};

/* Append a header for a body of size bytes. */
void ta_frame_put_header(struct ta_buffer *out, enum ta_frame_type type,
                         uint32_t size);

/* Read TA_FRAME_HEADER_BYTES. Fails unless the magic and the version are
 * right, the type is in `expected`, and the size is within the type's limit. */
int ta_frame_parse_header(const void *bytes, unsigned expected,
                          struct ta_frame *frame, struct ta_error *err);

/* Take one whole frame of this type off in. body points into in's bytes. */
int ta_frame_take(struct ta_wire *in, enum ta_frame_type type,
                  struct ta_wire *body, struct ta_error *err);

/* These two are for files, whose versions are their own. The second gives each
 * of the frames that were appended to a buffer that version. */
int ta_frame_take_version(struct ta_wire *in, uint32_t version,
                          enum ta_frame_type type, struct ta_wire *body,
                          struct ta_error *err);
void ta_frames_set_version(struct ta_buffer *frames, uint32_t version);

/* These two take a socket, blocking or not, and raise no SIGPIPE. Past
 * deadline_s (see clock.h) they fail with TA_ETIMEOUT. */
int ta_frame_send(int fd, const void *bytes, size_t size, double deadline_s,
                  struct ta_error *err);
/* Replace the content of body with that of the next frame. */
int ta_frame_receive(int fd, unsigned expected, double deadline_s,
                     struct ta_frame *frame, struct ta_buffer *body,
                     struct ta_error *err);

#endif
