#include "lib/profile/stored.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/base/alloc.h"
#include "lib/base/file.h"
#include "lib/base/wire.h"
#include "lib/profile/encoding.h"

#define MAGIC "\x89TASTOR\n"
#define MAGIC_BYTES 8
#define VERSION 2
/* No header of any version is longer, so one read takes it whole. */
#define MAX_HEADER_BYTES 16384

enum {
    FLAG_PARTIAL = 1,
    FLAG_HAS_ARGUMENTS = 2,
    FLAG_FAILED = 4,
    FLAG_BY_NAME = 8,
    FLAG_COUPLED = 16,
    FLAG_GPUS = 32,
};

/* A header ends in tagged fields. A tag never gets another meaning. */
enum {
    TAG_MPI_LIBRARY = 1,
    TAG_IDENTITY = 2,
    TAG_PATH = 3,
    TAG_ARGUMENTS_CHECK = 4,
    TAG_SKETCH = 5,
};

struct ta_stored {
    int fd;
    struct ta_header header;
    char path[];
};

static void put_tagged(struct ta_buffer *out, const struct ta_about *about)
{
    const unsigned char check[] = {about->arguments_check & 0xff,
                                   about->arguments_check >> 8, 0, 0};
    struct ta_buffer sketch = {0};

    ta_wire_put_tagged(out, TAG_MPI_LIBRARY, about->mpi_library,
                       strlen(about->mpi_library));
    if (about->identified)
        ta_wire_put_tagged(out, TAG_IDENTITY, &about->identity,
                           sizeof(about->identity));
    ta_wire_put_tagged(out, TAG_PATH, about->path, strlen(about->path));
    if (about->arguments_check)
        ta_wire_put_tagged(out, TAG_ARGUMENTS_CHECK, check, sizeof(check));
    ta_sketch_encode(&about->sketch, &sketch);
    ta_wire_put_tagged(out, TAG_SKETCH, sketch.data, sketch.size);
    out->failed |= sketch.failed;
    ta_buffer_clear(&sketch);
}

static void put_fields(struct ta_buffer *out, const struct ta_profile *profile,
                       const struct ta_buffer *body)
{
    const struct ta_about *about = &profile->about;
    struct ta_hash hash = ta_hash_of(body->data, body->size);

    ta_wire_put_u32(out, profile->ranks);
    ta_wire_put_u64(out, body->size);
    ta_buffer_add(out, hash.bytes, TA_HASH_BYTES);
    ta_wire_put_u32(
        out, (about->partial ? FLAG_PARTIAL : 0) |
                 (about->has_arguments ? FLAG_HAS_ARGUMENTS : 0) |
                 (about->failed ? FLAG_FAILED : 0) |
                 (about->by_name && about->has_arguments ? FLAG_BY_NAME : 0) |
                 (about->coupled ? FLAG_COUPLED : 0) |
                 (profile->gpus ? FLAG_GPUS : 0));
    ta_wire_put_double(out, about->run_s);
    ta_wire_put_double(out, about->mpi_share);
    ta_wire_put_u64(out, (uint64_t)about->created_s);
    ta_wire_put_string(out, about->executable);
    ta_wire_put_string(out, about->arguments);
    ta_wire_put_string(out, about->origin);
    put_tagged(out, about);
}

int ta_stored_encode(const struct ta_profile *profile, struct ta_buffer *out,
                     struct ta_error *err)
{
    struct ta_buffer body = {0};
    struct ta_buffer fields = {0};
    int status = ta_profile_encode(profile, &body, err);

    if (!status) {
        put_fields(&fields, profile, &body);
        status = ta_buffer_check(&fields, err);
    }
    if (!status) {
        struct ta_hash hash = ta_hash_of(fields.data, fields.size);

        ta_buffer_add(out, MAGIC, MAGIC_BYTES);
        ta_wire_put_u32(out, VERSION);
        ta_wire_put_u32(out, (uint32_t)fields.size);
        ta_buffer_add(out, hash.bytes, TA_HASH_BYTES);
        ta_buffer_add(out, fields.data, fields.size);
        ta_buffer_add(out, body.data, body.size);
        status = ta_buffer_check(out, err);
    }
    ta_buffer_clear(&body);
    ta_buffer_clear(&fields);
    return status;
}

bool ta_stored_recognise(const void *bytes, size_t size)
{
    return size >= MAGIC_BYTES && !memcmp(bytes, MAGIC, MAGIC_BYTES);
}

static int damaged(struct ta_error *err)
{
    return TA_FAIL(err, TA_EINPUT,
                   "the profile is damaged or cut short; add it again");
}

static bool has_hash(const void *bytes, size_t size, const void *expected)
{
    struct ta_hash hash = ta_hash_of(bytes, size);

    return !memcmp(hash.bytes, expected, TA_HASH_BYTES);
}

static double within(double value, double most)
{
    return value > 0 ? (value < most ? value : most) : 0;
}

static void take_tagged(struct ta_wire *in, struct ta_about *about)
{
    struct ta_wire field;

    for (uint64_t tag; ta_wire_tagged(in, &tag, &field);) {
        if (tag == TAG_MPI_LIBRARY) {
            ta_wire_text(field, about->mpi_library, sizeof(about->mpi_library));
        } else if (tag == TAG_IDENTITY &&
                   field.left >= sizeof(about->identity)) {
            memcpy(&about->identity, field.at, sizeof(about->identity));
            about->identified = true;
        } else if (tag == TAG_PATH) {
            ta_wire_text(field, about->path, sizeof(about->path));
        } else if (tag == TAG_ARGUMENTS_CHECK) {
            about->arguments_check = ta_wire_u32(&field) & 0xffff;
        } else if (tag == TAG_SKETCH) {
            ta_sketch_decode(&about->sketch, field);
        }
    }
}

static int take_fields(struct ta_wire in, struct ta_header *header,
                       struct ta_error *err)
{
    struct ta_about *about = &header->about;

    header->ranks = ta_wire_u32(&in);
    header->body_bytes = ta_wire_u64(&in);
    const void *hash = ta_wire_bytes(&in, TA_HASH_BYTES);
    uint32_t flags = ta_wire_u32(&in);

    about->partial = flags & FLAG_PARTIAL;
    about->has_arguments = flags & FLAG_HAS_ARGUMENTS;
    about->run_s = within(ta_wire_double(&in), 1e12);
    about->mpi_share = within(ta_wire_double(&in), 1);
    about->created_s = (int64_t)ta_wire_u64(&in);
    snprintf(about->executable, sizeof(about->executable), "%s",
             ta_wire_string(&in));
    snprintf(about->arguments, sizeof(about->arguments), "%s",
             ta_wire_string(&in));
    snprintf(about->origin, sizeof(about->origin), "%s", ta_wire_string(&in));
    take_tagged(&in, about);
    header->of_gpus = flags & FLAG_GPUS;
    about->failed = flags & FLAG_FAILED;
    about->coupled = flags & FLAG_COUPLED;
    about->by_name =
        flags & FLAG_BY_NAME || (*about->executable && !about->has_arguments &&
                                 !about->arguments_check && !about->identified);
    if (in.failed || header->body_bytes > TA_MAX_FILE_BYTES)
        return damaged(err);
    memcpy(header->hash.bytes, hash, TA_HASH_BYTES);
    return 0;
}

static int take_header(const void *bytes, size_t size, struct ta_header *header,
                       struct ta_error *err)
{
    struct ta_wire in = ta_wire_over(bytes, size);

    if (!ta_stored_recognise(bytes, size))
        return damaged(err);
    ta_wire_bytes(&in, MAGIC_BYTES);
    uint32_t version = ta_wire_u32(&in);

    if (!in.failed && (version < 1 || version > VERSION))
        return TA_FAIL(err, TA_EINPUT,
                       "the file has format %u; this topoaware reads up to %d",
                       version, VERSION);
    uint32_t field_bytes = ta_wire_u32(&in);
    const void *hash = ta_wire_bytes(&in, TA_HASH_BYTES);
    const void *fields = ta_wire_bytes(&in, field_bytes);

    if (in.failed || !has_hash(fields, field_bytes, hash))
        return damaged(err);
    header->body_offset = size - in.left;
    return take_fields(ta_wire_over(fields, field_bytes), header, err);
}

static int check_body(const struct ta_header *header, const void *body,
                      size_t size, struct ta_error *err)
{
    if (size != header->body_bytes || !has_hash(body, size, header->hash.bytes))
        return damaged(err);
    return 0;
}

struct ta_profile *ta_stored_decode(const void *bytes, size_t size,
                                    struct ta_error *err)
{
    struct ta_header header = {0};

    if (take_header(bytes, size, &header, err))
        return NULL;
    const char *body = (const char *)bytes + header.body_offset;

    size -= header.body_offset;
    if (check_body(&header, body, size, err))
        return NULL;
    struct ta_profile *profile = ta_profile_decode(body, size, err);

    if (profile)
        profile->about = header.about;
    return profile;
}

static int read_header(struct ta_stored *stored, struct ta_error *err)
{
    char bytes[MAX_HEADER_BYTES];
    ssize_t size = TEMP_FAILURE_RETRY(read(stored->fd, bytes, sizeof(bytes)));

    if (size < 0)
        return TA_FAIL_SYSTEM(err, "%s", stored->path);
    if (!take_header(bytes, (size_t)size, &stored->header, err))
        return 0;
    ta_error_prefix(err, "%s", stored->path);
    return -1;
}

struct ta_stored *ta_stored_open(const char *path, struct ta_error *err)
{
    size_t size = strlen(path) + 1;
    struct ta_stored *stored = ta_alloc(1, sizeof(*stored) + size, err);

    if (!stored)
        return NULL;
    memcpy(stored->path, path, size);
    stored->fd = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
    if (stored->fd < 0)
        ta_error_system(err, "%s", path);
    else if (!read_header(stored, err))
        return stored;
    ta_stored_close(stored);
    return NULL;
}

const struct ta_header *ta_stored_header(const struct ta_stored *stored)
{
    return &stored->header;
}

int ta_stored_read_header(const char *path, struct ta_header *header,
                          struct ta_error *err)
{
    struct ta_stored *stored = ta_stored_open(path, err);

    if (!stored)
        return -1;
    *header = stored->header;
    ta_stored_close(stored);
    return 0;
}

int ta_stored_read_body(struct ta_stored *stored, struct ta_buffer *out,
                        struct ta_error *err)
{
    if (lseek(stored->fd, (off_t)stored->header.body_offset, SEEK_SET) < 0)
        return TA_FAIL_SYSTEM(err, "%s", stored->path);
    if (ta_file_read_fd(stored->fd, stored->path, TA_MAX_FILE_BYTES, out, err))
        return -1;
    if (!check_body(&stored->header, out->data, out->size, err))
        return 0;
    ta_error_prefix(err, "%s", stored->path);
    return -1;
}

void ta_stored_close(struct ta_stored *stored)
{
    if (stored && stored->fd >= 0)
        close(stored->fd);
    free(stored);
}
