#include "lib/record/tally.h"

#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/base/wire.h"

enum {
    FLAG_FINISHED = 1,
    FLAG_FILES_DROPPED = 2,
    FLAG_USES_MPI_IO = 4,
    FLAG_SPLITS_BY_NODE = 8,
    FLAG_SHARES_WINDOW = 16,
};

/* A tally ends in tagged fields. A tag never gets another meaning. */
enum {
    TAG_MPI_LIBRARY = 1,
    TAG_EXECUTABLE = 2,
    TAG_FOLDER = 3,
    TAG_COMMAND_HASH = 4,
    TAG_LOAD = 5,
    TAG_GROUPS = 6,
    TAG_EPOCHS = 7,
    TAG_SKETCH = 16,
    TAG_SPELLS = 8,
};

static void release_file(void *value)
{
    struct ta_extents *file = value;

    free(file->stretches);
    free(file);
}

void ta_tally_clear(struct ta_tally *tally)
{
    ta_buffer_clear(&tally->argv);
    ta_buffer_clear(&tally->executable);
    ta_buffer_clear(&tally->folder);
    ta_table_clear(&tally->peers, free);
    ta_table_clear(&tally->files, release_file);
    ta_group_set_clear(&tally->groups);
    ta_epochs_clear(&tally->epochs);
    *tally = (struct ta_tally){0};
}

struct ta_peer *ta_tally_peer(struct ta_tally *tally, uint32_t rank)
{
    struct ta_peer *peer = ta_table_find(&tally->peers, rank);

    if (!peer)
        peer = ta_table_add(&tally->peers, rank, sizeof(*peer), &tally->fault);
    if (peer)
        peer->rank = rank;
    return peer;
}

struct ta_group *ta_tally_group(struct ta_tally *tally,
                                const struct ta_group_view *view)
{
    struct ta_table dropped = {0};

    ta_group_set_trim(&tally->groups, &dropped, &tally->fault);
    if (dropped.count)
        ta_epochs_drop_groups(&tally->epochs, &dropped);
    ta_table_clear(&dropped, ta_group_destroy);
    return ta_group_set_hold(&tally->groups, view, &tally->fault);
}

/* What follows the nodes has other partners in each order, so it names none.
 * A partner is a rank, or a group's key. */
static void sketch(struct ta_tally *tally, enum ta_sketch_sort sort,
                   const struct ta_group *group, unsigned what,
                   uint64_t partner, double bytes)
{
    if (group && group->follows_nodes)
        partner = UINT32_MAX;
    ta_sketcher_add(&tally->sketcher, sort,
                    partner ^ (uint64_t)tally->rank << 32 ^
                        (uint64_t)what << 58,
                    TA_MESSAGE_WEIGHT + bytes);
}

void ta_tally_call(struct ta_tally *tally, struct ta_group *group,
                   enum ta_operation operation, uint32_t root, uint64_t bytes)
{
    if (tally->sampled)
        sketch(tally, TA_SKETCH_CALLS, group, operation, group->key,
               ta_call_bytes(group, operation, bytes));
    if (!tally->sketch_only)
        ta_epochs_call(&tally->epochs, group, operation, root, bytes,
                       &tally->fault);
}

void ta_tally_message(struct ta_tally *tally, struct ta_group *group,
                      enum ta_channel channel, uint32_t rank, uint64_t bytes)
{
    struct ta_peer *peer;

    if (tally->sampled && rank != tally->rank)
        sketch(tally, TA_SKETCH_MESSAGES, group, channel, rank, (double)bytes);
    if (tally->sketch_only)
        return;
    if (channel != TA_CHANNEL_ORDERED) {
        ta_epochs_message(&tally->epochs, channel, rank, bytes, &tally->fault);
    } else if ((peer = ta_tally_peer(tally, rank))) {
        peer->channel[channel].bytes += bytes;
        peer->channel[channel].messages++;
    }
    if (rank == tally->rank)
        return;
    tally->sizes[channel][ta_size_bin(bytes)]++;
    if (group) {
        group->exact_bytes += bytes;
        group->weight += (double)bytes;
    }
}

struct ta_extents *ta_tally_file(struct ta_tally *tally, uint64_t key,
                                 uint32_t members)
{
    struct ta_extents *file = ta_table_find(&tally->files, key);

    if (file || tally->sketch_only)
        return file;
    if (tally->files.count >= TA_MAX_TALLY_FILES) {
        tally->files_dropped = true;
        return NULL;
    }
    file = ta_table_add(&tally->files, key, sizeof(*file), &tally->fault);
    if (file)
        *file = (struct ta_extents){.members = members, .cut = UINT64_MAX};
    return file;
}

/* Make a single piece the next of a stretch, if it is. */
static bool continues(struct ta_stretch *stretch, const struct ta_stretch *next)
{
    if (next->length != stretch->length || next->offset <= stretch->offset)
        return false;
    if (stretch->count == 1)
        stretch->stride = next->offset - stretch->offset;
    if (next->offset != stretch->offset + stretch->count * stretch->stride)
        return false;
    stretch->count++;
    return true;
}

static bool append(struct ta_tally *tally, struct ta_extents *file,
                   struct ta_stretch stretch)
{
    if (tally->stretches >= TA_MAX_TALLY_STRETCHES ||
        ta_grow(&file->stretches, &file->capacity, file->count + 1,
                sizeof(stretch), &tally->fault))
        return false;
    file->stretches[file->count++] = stretch;
    tally->stretches++;
    return true;
}

void ta_tally_access(struct ta_tally *tally, struct ta_extents *file,
                     uint64_t offset, uint64_t length)
{
    struct ta_stretch piece = {offset, length, 0, 1};

    if (!length || offset >= file->cut)
        return;
    /* The last stretch is always a single piece, which may still grow. */
    if (file->count) {
        struct ta_stretch *last = &file->stretches[file->count - 1];

        if (offset == last->offset + last->length) {
            last->length += length;
            return;
        }
        if (file->count > 1 && continues(last - 1, last)) {
            *last = piece;
            return;
        }
    }
    if (!append(tally, file, piece))
        file->cut = offset;
}

static void encode_peer(const struct ta_peer *peer, struct ta_buffer *out)
{
    ta_wire_put_varint(out, peer->rank);
    for (unsigned c = 0; c < TA_CHANNELS; c++) {
        ta_wire_put_varint(out, peer->channel[c].messages);
        if (peer->channel[c].messages)
            ta_wire_put_varint(out, peer->channel[c].bytes);
    }
}

static void encode_file(const struct ta_slot *slot, struct ta_buffer *out)
{
    const struct ta_extents *file = slot->value;

    ta_wire_put_u64(out, slot->key);
    ta_wire_put_varint(out, file->members);
    ta_wire_put_varint(out, file->cut);
    ta_wire_put_varint(out, file->count);
    for (size_t i = 0; i < file->count; i++) {
        ta_wire_put_varint(out, file->stretches[i].offset);
        ta_wire_put_varint(out, file->stretches[i].length);
        ta_wire_put_varint(out, file->stretches[i].stride);
        ta_wire_put_varint(out, file->stretches[i].count);
    }
}

static void put_field(struct ta_buffer *out, uint64_t tag,
                      struct ta_buffer *field)
{
    ta_wire_put_tagged(out, tag, field->data, field->size);
    out->failed |= field->failed;
    ta_buffer_clear(field);
}

static void encode_tagged(const struct ta_tally *tally, struct ta_buffer *out)
{
    struct ta_buffer field = {0};

    ta_wire_put_tagged(out, TAG_MPI_LIBRARY, tally->mpi_library,
                       strlen(tally->mpi_library));
    ta_wire_put_tagged(out, TAG_EXECUTABLE, tally->executable.data,
                       tally->executable.size);
    ta_wire_put_tagged(out, TAG_FOLDER, tally->folder.data, tally->folder.size);
    ta_wire_put_u64(&field, tally->command_hash);
    put_field(out, TAG_COMMAND_HASH, &field);
    ta_wire_put_varint(&field, tally->peak_bytes);
    ta_wire_put_varint(&field, tally->file_bytes);
    put_field(out, TAG_LOAD, &field);
    if (tally->sampled) {
        struct ta_sketch finished = ta_sketcher_finish(&tally->sketcher);

        ta_sketch_encode(&finished, &field);
        put_field(out, TAG_SKETCH, &field);
    }
    if (tally->sketch_only)
        return;
    ta_group_set_encode(&tally->groups, &field);
    put_field(out, TAG_GROUPS, &field);
    ta_epochs_encode(&tally->epochs, &field);
    put_field(out, TAG_EPOCHS, &field);
    ta_epochs_encode_spells(&tally->epochs, &field);
    put_field(out, TAG_SPELLS, &field);
}

void ta_tally_encode(const struct ta_tally *tally, struct ta_buffer *out)
{
    ta_wire_put_varint(out,
                       (tally->finished ? FLAG_FINISHED : 0) |
                           (tally->files_dropped ? FLAG_FILES_DROPPED : 0) |
                           (tally->uses_mpi_io ? FLAG_USES_MPI_IO : 0) |
                           (tally->splits_by_node ? FLAG_SPLITS_BY_NODE : 0) |
                           (tally->shares_window ? FLAG_SHARES_WINDOW : 0));
    ta_wire_put_string(out, tally->fault.message);
    ta_wire_put_varint(out, tally->run_ns);
    ta_wire_put_varint(out, tally->mpi_ns);
    ta_wire_put_varint(out, tally->outside_bytes);
    ta_wire_put_varint(out, tally->argv.size);
    ta_buffer_add(out, tally->argv.data, tally->argv.size);
    for (unsigned c = 0; c < TA_CHANNELS; c++)
        for (unsigned bin = 0; bin < TA_SIZE_BINS; bin++)
            ta_wire_put_varint(out, tally->sizes[c][bin]);
    ta_wire_put_varint(out, tally->peers.count);
    for (size_t i = 0; i < tally->peers.capacity; i++)
        if (tally->peers.slots[i].value)
            encode_peer(tally->peers.slots[i].value, out);
    ta_wire_put_varint(out, tally->files.count);
    for (size_t i = 0; i < tally->files.capacity; i++)
        if (tally->files.slots[i].value)
            encode_file(&tally->files.slots[i], out);
    encode_tagged(tally, out);
}

static bool decode_peer(struct ta_tally *tally, struct ta_wire *in,
                        uint32_t ranks)
{
    uint64_t rank = ta_wire_varint(in);
    struct ta_peer *peer =
        rank < ranks ? ta_tally_peer(tally, (uint32_t)rank) : NULL;

    for (unsigned c = 0; peer && c < TA_CHANNELS; c++) {
        peer->channel[c].messages = ta_wire_varint(in);
        if (peer->channel[c].messages)
            peer->channel[c].bytes = ta_wire_varint(in);
    }
    return peer && !in->failed;
}

/* The last piece must start at an offset that a file can have. */
static bool is_sound(const struct ta_stretch *stretch)
{
    return stretch->count && stretch->offset <= INT64_MAX &&
           (stretch->count == 1 ||
            (stretch->stride &&
             stretch->count - 1 <=
                 (INT64_MAX - stretch->offset) / stretch->stride));
}

static bool decode_file(struct ta_tally *tally, struct ta_wire *in,
                        uint32_t ranks)
{
    uint64_t key = ta_wire_u64(in);
    uint64_t members = ta_wire_varint(in);
    struct ta_extents *file = ta_tally_file(tally, key, (uint32_t)members);

    if (!file || members > ranks)
        return false;
    file->cut = ta_wire_varint(in);
    for (uint64_t left = ta_wire_varint(in); left; left--) {
        struct ta_stretch stretch;

        stretch.offset = ta_wire_varint(in);
        stretch.length = ta_wire_varint(in);
        stretch.stride = ta_wire_varint(in);
        stretch.count = ta_wire_varint(in);
        if (!is_sound(&stretch) || !append(tally, file, stretch))
            return false;
    }
    return !in->failed;
}

static void decode_load(struct ta_tally *tally, struct ta_wire field)
{
    tally->peak_bytes = ta_wire_varint(&field) & TA_MAX_TOTAL;
    tally->file_bytes = ta_wire_varint(&field) & TA_MAX_TOTAL;
}

static void decode_tagged(struct ta_tally *tally, struct ta_wire *in)
{
    struct ta_wire field;

    for (uint64_t tag; ta_wire_tagged(in, &tag, &field);)
        if (tag == TAG_MPI_LIBRARY)
            ta_wire_text(field, tally->mpi_library, sizeof(tally->mpi_library));
        else if (tag == TAG_EXECUTABLE)
            ta_buffer_add(&tally->executable, field.at, field.left);
        else if (tag == TAG_FOLDER)
            ta_buffer_add(&tally->folder, field.at, field.left);
        else if (tag == TAG_COMMAND_HASH)
            tally->command_hash = ta_wire_u64(&field);
        else if (tag == TAG_LOAD)
            decode_load(tally, field);
        else if (tag == TAG_GROUPS)
            tally->encoded_groups = field;
        else if (tag == TAG_EPOCHS)
            tally->encoded_epochs = field;
        else if (tag == TAG_SKETCH)
            ta_sketch_decode(&tally->sketch, field);
        else if (tag == TAG_SPELLS)
            tally->encoded_spells = field;
}

int ta_tally_decode(struct ta_tally *tally, const void *bytes, size_t size,
                    uint32_t ranks, struct ta_error *err)
{
    struct ta_wire in = ta_wire_over(bytes, size);
    uint64_t flags = ta_wire_varint(&in);
    const char *fault = ta_wire_string(&in);
    bool sound = true;

    tally->finished = flags & FLAG_FINISHED;
    tally->files_dropped = flags & FLAG_FILES_DROPPED;
    tally->uses_mpi_io = flags & FLAG_USES_MPI_IO;
    tally->splits_by_node = flags & FLAG_SPLITS_BY_NODE;
    tally->shares_window = flags & FLAG_SHARES_WINDOW;
    tally->run_ns = ta_wire_varint(&in);
    tally->mpi_ns = ta_wire_varint(&in);
    tally->outside_bytes = ta_wire_varint(&in);
    size_t argv_bytes = ta_wire_varint(&in);
    const void *argv = ta_wire_bytes(&in, argv_bytes);

    if (argv && argv_bytes)
        ta_buffer_add(&tally->argv, argv, argv_bytes);
    for (unsigned c = 0; c < TA_CHANNELS; c++)
        for (unsigned bin = 0; bin < TA_SIZE_BINS; bin++)
            tally->sizes[c][bin] = ta_wire_varint(&in);
    for (uint64_t left = ta_wire_varint(&in); left && sound; left--)
        sound = decode_peer(tally, &in, ranks);
    for (uint64_t left = ta_wire_varint(&in); left && sound; left--)
        sound = decode_file(tally, &in, ranks);
    decode_tagged(tally, &in);
    if (tally->fault.code || tally->argv.failed)
        return TA_FAIL(err, TA_ENOMEM, "no memory for the counts");
    if (!sound || in.failed || tally->mpi_ns > tally->run_ns)
        return TA_FAIL(err, TA_EINPUT, "the counts are malformed");
    if (*fault)
        ta_error_set(&tally->fault, TA_ESYSTEM, "%s", fault);
    return 0;
}
