#include "lib/protocol/frame.h"

#include <endian.h>
#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>

#include "lib/base/clock.h"
#include "lib/base/limits.h"

#define MAGIC 0x4f504f54 /* "TOPO" */
#define CHUNK_BYTES 1048576

void ta_frame_put_header(struct ta_buffer *out, enum ta_frame_type type,
                         uint32_t size)
{
    ta_wire_put_u32(out, MAGIC);
    ta_wire_put_u32(out, TA_PROTOCOL_VERSION);
    ta_wire_put_u32(out, type);
    ta_wire_put_u32(out, size);
}

static uint64_t max_body_bytes(enum ta_frame_type type)
{
    switch (type) {
    case TA_FRAME_SEND_PROFILE:
    case TA_FRAME_ASK_STATUS:
        return 0;
    case TA_FRAME_PROFILE:
        return TA_MAX_MESSAGE_BYTES;
    case TA_FRAME_ANSWER:
    case TA_FRAME_BETTER:
        return TA_MAX_ANSWER_BYTES;
    default:
        return TA_MAX_REQUEST_BYTES;
    }
}

static int parse_header(const void *bytes, uint32_t own_version,
                        unsigned expected, struct ta_frame *frame,
                        struct ta_error *err)
{
    struct ta_wire in = ta_wire_over(bytes, TA_FRAME_HEADER_BYTES);
    uint32_t magic = ta_wire_u32(&in);
    uint32_t version = ta_wire_u32(&in);
    uint32_t type = ta_wire_u32(&in);
    uint32_t size = ta_wire_u32(&in);

    if (magic != MAGIC)
        return TA_FAIL(err, TA_EINPUT, "not a topoaware message");
    if (version != own_version)
        return TA_FAIL(err, TA_EUNSUPPORTED,
                       "protocol version %u, of another release of topoaware; "
                       "this one has version %u",
                       version, own_version);
    if (type >= 32 || !(expected & TA_FRAME_BIT(type)))
        return TA_FAIL(err, TA_EINPUT, "an unexpected message of type %u",
                       type);
    if (size > max_body_bytes(type))
        return TA_FAIL(err, TA_ELIMIT,
                       "a message of %u bytes; the limit is %" PRIu64, size,
                       max_body_bytes(type));
    *frame = (struct ta_frame){type, size};
    return 0;
}

int ta_frame_parse_header(const void *bytes, unsigned expected,
                          struct ta_frame *frame, struct ta_error *err)
{
    return parse_header(bytes, TA_PROTOCOL_VERSION, expected, frame, err);
}

int ta_frame_take(struct ta_wire *in, enum ta_frame_type type,
                  struct ta_wire *body, struct ta_error *err)
{
    return ta_frame_take_version(in, TA_PROTOCOL_VERSION, type, body, err);
}

void ta_frames_set_version(struct ta_buffer *frames, uint32_t version)
{
    uint32_t header[4]; /* magic, version, type and size */

    for (size_t at = 0; !frames->failed && at < frames->size;
         at += sizeof(header) + le32toh(header[3])) {
        memcpy(header, frames->data + at, sizeof(header));
        header[1] = htole32(version);
        memcpy(frames->data + at, header, sizeof(header));
    }
}

int ta_frame_take_version(struct ta_wire *in, uint32_t version,
                          enum ta_frame_type type, struct ta_wire *body,
                          struct ta_error *err)
{
    const void *header = ta_wire_bytes(in, TA_FRAME_HEADER_BYTES);
    struct ta_frame frame = {0};

    if (header &&
        parse_header(header, version, TA_FRAME_BIT(type), &frame, err))
        return -1;
    const void *bytes = ta_wire_bytes(in, frame.size);

    if (in->failed)
        return TA_FAIL(err, TA_EINPUT, "the message is cut off");
    *body = ta_wire_over(bytes, frame.size);
    return 0;
}

/* After a failed send or recv: 0 if it is worth another try. */
static int wait_for(int fd, short events, double deadline_s,
                    struct ta_error *err)
{
    struct pollfd ready = {.fd = fd, .events = events};

    if (errno == EPIPE || errno == ECONNRESET)
        return TA_FAIL(err, TA_ESYSTEM, "the connection was closed");
    if (errno != EAGAIN && errno != EINTR)
        return TA_FAIL_SYSTEM(err, "the connection failed");
    if (ta_clock_passed(deadline_s))
        return TA_FAIL(err, TA_ETIMEOUT, "no answer within the time limit");
    if (poll(&ready, 1, ta_clock_left_ms(deadline_s)) < 0 && errno != EINTR)
        return TA_FAIL_SYSTEM(err, "the connection failed");
    return 0;
}

int ta_frame_send(int fd, const void *bytes, size_t size, double deadline_s,
                  struct ta_error *err)
{
    for (const char *at = bytes; size;) {
        ssize_t sent = send(fd, at, size, MSG_NOSIGNAL | MSG_DONTWAIT);

        if (sent >= 0) {
            at += sent;
            size -= (size_t)sent;
        } else if (wait_for(fd, POLLOUT, deadline_s, err)) {
            return -1;
        }
    }
    return 0;
}

static int receive_all(int fd, char *at, size_t size, double deadline_s,
                       struct ta_error *err)
{
    while (size) {
        ssize_t got = recv(fd, at, size, MSG_DONTWAIT);

        if (got == 0)
            return TA_FAIL(err, TA_ESYSTEM, "the connection was closed");
        if (got > 0) {
            at += got;
            size -= (size_t)got;
        } else if (wait_for(fd, POLLIN, deadline_s, err)) {
            return -1;
        }
    }
    return 0;
}

int ta_frame_receive(int fd, unsigned expected, double deadline_s,
                     struct ta_frame *frame, struct ta_buffer *body,
                     struct ta_error *err)
{
    char header[TA_FRAME_HEADER_BYTES];

    if (receive_all(fd, header, sizeof(header), deadline_s, err) ||
        ta_frame_parse_header(header, expected, frame, err))
        return -1;
    ta_buffer_clear(body);
    /* Memory follows the bytes that came, not those that were announced. */
    while (body->size < frame->size) {
        size_t left = frame->size - body->size;
        size_t chunk = left < CHUNK_BYTES ? left : CHUNK_BYTES;
        char *room = ta_buffer_extend(body, chunk);

        if (!room)
            break;
        if (receive_all(fd, room, chunk, deadline_s, err))
            return -1;
    }
    return ta_buffer_check(body, err);
}
