#include "mapd/stream.h"

#include <errno.h>
#include <sys/socket.h>
#include <unistd.h>

#include "lib/base/file.h"

#define PIECE_BYTES 262144

struct stream stream_over(int fd)
{
    return (struct stream){.fd = fd, .ready = POLLIN, .sink = -1};
}

void stream_close(struct stream *stream)
{
    if (stream->fd >= 0)
        close(stream->fd);
    ta_buffer_clear(&stream->out);
    ta_buffer_clear(&stream->body);
    *stream = stream_over(-1);
}

void stream_watch(struct stream *stream, short events, struct waits *waits)
{
    if (stream->out.size)
        events |= POLLOUT;
    if (stream->fd >= 0)
        waits_add(waits, stream->fd, events, &stream->ready);
}

static enum stream_event receive(int fd, char *room, size_t size, size_t *total)
{
    ssize_t got = recv(fd, room, size, MSG_DONTWAIT);

    if (got > 0) {
        *total += (size_t)got;
        return STREAM_PIECE;
    }
    return got < 0 && (errno == EAGAIN || errno == EINTR) ? STREAM_WAIT
                                                          : STREAM_CLOSED;
}

static enum stream_event read_header(struct stream *stream, unsigned expected,
                                     struct ta_error *err)
{
    enum stream_event event = receive(
        stream->fd, stream->header + stream->header_bytes,
        sizeof(stream->header) - stream->header_bytes, &stream->header_bytes);

    ta_buffer_clear(&stream->body);
    stream->body_bytes = 0;
    if (stream->header_bytes < sizeof(stream->header))
        return event;
    return ta_frame_parse_header(stream->header, expected, &stream->frame, err)
               ? STREAM_FAILED
               : STREAM_HEADER;
}

static enum stream_event read_piece(struct stream *stream, struct ta_error *err)
{
    struct ta_buffer *body = &stream->body;
    size_t left = stream->frame.size - stream->body_bytes;
    size_t size = left < PIECE_BYTES ? left : PIECE_BYTES;
    size_t kept = body->size;
    size_t got = 0;
    char *room = ta_buffer_extend(body, size);

    if (!room) {
        ta_buffer_check(body, err);
        return STREAM_FAILED;
    }
    enum stream_event event = receive(stream->fd, room, size, &got);

    stream->body_bytes += got;
    if (stream->sink >= 0 && ta_file_write_all(stream->sink, room, got)) {
        ta_error_system(err, "mapd cannot hold the message");
        return STREAM_FAILED;
    }
    ta_buffer_truncate(body, stream->sink >= 0 ? 0 : kept + got);
    return event;
}

enum stream_event stream_read(struct stream *stream, unsigned expected,
                              struct ta_error *err)
{
    enum stream_event event = STREAM_WAIT;

    if (stream->fd < 0 || !(stream->ready & ~POLLOUT))
        return STREAM_WAIT;
    if (stream->header_bytes < sizeof(stream->header))
        return read_header(stream, expected, err);
    if (stream->body_bytes < stream->frame.size)
        event = read_piece(stream, err);
    if (event == STREAM_FAILED || stream->body_bytes < stream->frame.size)
        return event;
    stream->header_bytes = 0;
    return STREAM_FRAME;
}

int stream_flush(struct stream *stream)
{
    struct ta_buffer *out = &stream->out;
    int status = out->failed ? -1 : 0;

    while (!status && stream->sent < out->size) {
        ssize_t sent =
            send(stream->fd, out->data + stream->sent, out->size - stream->sent,
                 MSG_NOSIGNAL | MSG_DONTWAIT);

        if (sent >= 0)
            stream->sent += (size_t)sent;
        else if (errno == EAGAIN || errno == EINTR)
            return 0;
        else
            status = -1;
    }
    ta_buffer_clear(out);
    stream->sent = 0;
    return status;
}
