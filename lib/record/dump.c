#include "lib/record/dump.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "lib/base/file.h"
#include "lib/base/limits.h"

#define MARK "\x89TAREC\r\n"
#define MARK_BYTES 8
#define VERSION 2

uint64_t ta_dump_hash(const void *bytes, size_t size)
{
    const unsigned char *at = bytes;
    uint64_t hash = 0xcbf29ce484222325ULL;

    for (size_t i = 0; i < size; i++)
        hash = (hash ^ at[i]) * 0x100000001b3ULL;
    return hash;
}

void ta_dump_encode(const struct ta_snapshot *snapshot, struct ta_buffer *out)
{
    struct ta_buffer body = {0};

    ta_wire_put_u32(&body, VERSION);
    ta_wire_put_u32(&body, snapshot->rank);
    ta_wire_put_u32(&body, snapshot->ranks);
    ta_wire_put_u64(&body, snapshot->process);
    ta_wire_put_u64(&body, snapshot->sequence);
    ta_buffer_add(&body, snapshot->tally, snapshot->tally_bytes);

    ta_buffer_add(out, MARK, MARK_BYTES);
    ta_wire_put_u64(out, body.size);
    ta_wire_put_u64(out, ta_dump_hash(body.data, body.size));
    ta_buffer_add(out, body.data, body.size);
    out->failed |= body.failed;
    ta_buffer_clear(&body);
}

static int decode(struct ta_wire body, struct ta_snapshot *snapshot,
                  struct ta_error *err)
{
    uint32_t version = ta_wire_u32(&body);

    if (version < 1 || version > VERSION)
        return TA_FAIL(err, TA_EUNSUPPORTED,
                       "a recording of version %u; this release reads up to %d",
                       version, VERSION);
    snapshot->rank = ta_wire_u32(&body);
    snapshot->ranks = ta_wire_u32(&body);
    snapshot->process = ta_wire_u64(&body);
    snapshot->sequence = ta_wire_u64(&body);
    snapshot->tally = body.at;
    snapshot->tally_bytes = body.left;
    if (body.failed || snapshot->rank >= snapshot->ranks)
        return TA_FAIL(err, TA_EINPUT, "a malformed snapshot");
    if (snapshot->ranks > TA_MAX_RANKS)
        return TA_FAIL(err, TA_ELIMIT, "%u ranks; the limit is %d",
                       snapshot->ranks, TA_MAX_RANKS);
    return 1;
}

int ta_dump_next(struct ta_wire *in, struct ta_snapshot *snapshot,
                 struct ta_error *err)
{
    while (in->left) {
        const unsigned char *mark = memmem(in->at, in->left, MARK, MARK_BYTES);

        if (!mark)
            break;
        ta_wire_bytes(in, (size_t)(mark - in->at) + MARK_BYTES);
        struct ta_wire rest = *in;
        uint64_t size = ta_wire_u64(&rest);
        uint64_t hash = ta_wire_u64(&rest);
        const void *body = ta_wire_bytes(&rest, size);

        if (body && ta_dump_hash(body, size) == hash) {
            *in = rest;
            return decode(ta_wire_over(body, size), snapshot, err);
        }
    }
    return 0;
}

/* One write: a second could land after another rank's. */
static off_t append(int fd, const struct ta_buffer *frame)
{
    ssize_t written = write(fd, frame->data, frame->size);

    if (written == (ssize_t)frame->size)
        return lseek(fd, 0, SEEK_CUR) - written;
    if (written >= 0)
        errno = ENOSPC;
    return -1;
}

static off_t overwrite(int fd, off_t offset, const struct ta_buffer *frame)
{
    return lseek(fd, offset, SEEK_SET) < 0 ||
                   ta_file_write_all(fd, frame->data, frame->size)
               ? -1
               : offset;
}

int ta_dump_write(const char *path, struct ta_dump_places *places,
                  const struct ta_snapshot *snapshot, struct ta_error *err)
{
    struct ta_buffer frame = {0};
    unsigned turn = places->next;

    ta_dump_encode(snapshot, &frame);
    bool fits = frame.size <= places->place[turn].size;
    size_t spare = fits ? 0 : frame.size / 2;
    char *padding = ta_buffer_extend(&frame, spare);

    if (!padding) {
        ta_buffer_clear(&frame);
        return TA_FAIL(err, TA_ENOMEM, "no memory to write %s", path);
    }
    memset(padding, 0, spare);
    /* Closing is what sends the data to a network file system. */
    int fd = open(path, O_WRONLY | O_CLOEXEC | (fits ? 0 : O_CREAT | O_APPEND),
                  0600);
    off_t offset = -1;

    if (fd >= 0) {
        offset = fits ? overwrite(fd, places->place[turn].offset, &frame)
                      : append(fd, &frame);
        if (close(fd))
            offset = -1;
    }
    int status = offset < 0 ? TA_FAIL_SYSTEM(err, "cannot write %s", path) : 0;

    if (!status && !fits) {
        places->place[turn].offset = (uint64_t)offset;
        places->place[turn].size = frame.size;
    }
    if (!status)
        places->next = !turn;
    ta_buffer_clear(&frame);
    return status;
}
