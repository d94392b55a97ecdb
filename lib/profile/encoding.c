#include "lib/profile/encoding.h"

#include <endian.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/profile/encoding_private.h"

#define MAGIC "\x89TAPROF\n"
#define MAGIC_BYTES 8
#define SECTION_HEADER_BYTES 12
#define MOST_OTHERS 8
/* Version 1 lacks the sections of phases and loads. */
#define VERSION 2

enum section {
    SECTION_END,
    SECTION_KIND,
    SECTION_MATRIX,
    SECTION_PINS,
    SECTION_PATTERN,
    SECTION_PHASES,
    SECTION_LOADS,
    SECTION_OTHER = 16, /* a whole encoded profile, with none of its own */
    /* A reader may skip sections from this number up. */
    SECTION_OPTIONAL = 0x8000,
    SECTION_GPUS = SECTION_OPTIONAL,
};

/* Returns where the content starts, for end_section(). */
static size_t begin_section(struct ta_buffer *out, enum section section)
{
    ta_wire_put_u32(out, section);
    ta_wire_put_u64(out, 0);
    return out->size;
}

static void end_section(struct ta_buffer *out, size_t start)
{
    uint64_t size = htole64(out->size - start);

    if (!out->failed)
        memcpy(out->data + start - sizeof(size), &size, sizeof(size));
}

static void put_kind(struct ta_buffer *out, unsigned number,
                     const struct ta_kind_traffic *kind)
{
    size_t start = begin_section(out, SECTION_KIND);

    ta_wire_put_u32(out, number);
    ta_wire_put_double(out, kind->weight);
    for (unsigned bin = 0; bin < TA_SIZE_BINS; bin++)
        ta_wire_put_varint(out, kind->sizes[bin]);
    end_section(out, start);
}

void ta_encoding_put_traffic(struct ta_buffer *out,
                             const struct ta_traffic *matrix)
{
    ta_wire_put_u32(out, matrix->messages != NULL);
    ta_wire_put_u64(out, matrix->first[matrix->ranks]);
    ta_wire_put_u64(out, matrix->self_bytes);
    for (uint32_t r = 0; r < matrix->ranks; r++) {
        uint32_t previous = 0;

        ta_wire_put_varint(out, matrix->first[r + 1] - matrix->first[r]);
        for (size_t e = matrix->first[r]; e < matrix->first[r + 1]; e++) {
            ta_wire_put_varint(out, matrix->peer[e] - previous);
            ta_wire_put_varint(out, matrix->bytes[e]);
            if (matrix->messages)
                ta_wire_put_varint(out, matrix->messages[e]);
            previous = matrix->peer[e];
        }
    }
}

static void put_matrix(struct ta_buffer *out, unsigned number,
                       const struct ta_traffic *matrix)
{
    size_t start = begin_section(out, SECTION_MATRIX);

    ta_wire_put_u32(out, number);
    ta_encoding_put_traffic(out, matrix);
    end_section(out, start);
}

static void put_phases_and_loads(struct ta_buffer *out,
                                 const struct ta_profile *profile)
{
    size_t start;

    if (profile->phases.count) {
        start = begin_section(out, SECTION_PHASES);
        ta_encoding_put_phases(out, profile);
        end_section(out, start);
    }
    if (ta_rank_loads_known(&profile->loads)) {
        start = begin_section(out, SECTION_LOADS);
        ta_encoding_put_loads(out, profile);
        end_section(out, start);
    }
}

/* All but the others, and the end. */
static void put_profile(struct ta_buffer *out, const struct ta_profile *profile)
{
    ta_buffer_add(out, MAGIC, MAGIC_BYTES);
    ta_wire_put_u32(out, VERSION);
    ta_wire_put_u32(out, profile->ranks);
    for (unsigned k = 0; k < TA_KINDS; k++) {
        put_kind(out, k, &profile->kind[k]);
        if (profile->kind[k].matrix && !profile->pattern &&
            !ta_phases_have_kind(&profile->phases, k))
            put_matrix(out, k, profile->kind[k].matrix);
    }
    if (!profile->pattern)
        put_phases_and_loads(out, profile);
    if (profile->pin_count) {
        size_t start = begin_section(out, SECTION_PINS);

        ta_wire_put_u32(out, profile->pin_count);
        for (uint32_t i = 0; i < profile->pin_count; i++)
            ta_wire_put_u32(out, profile->pins[i]);
        end_section(out, start);
    }
    if (profile->pattern) {
        size_t start = begin_section(out, SECTION_PATTERN);

        ta_wire_put_string(out, profile->pattern);
        end_section(out, start);
    }
    if (profile->gpus) {
        size_t start = begin_section(out, SECTION_GPUS);

        ta_wire_put_u32(out, profile->gpus);
        ta_wire_put_u32(out, profile->together);
        end_section(out, start);
    }
}

int ta_profile_encode(const struct ta_profile *profile, struct ta_buffer *out,
                      struct ta_error *err)
{
    put_profile(out, profile);
    while ((profile = profile->other)) {
        size_t start = begin_section(out, SECTION_OTHER);

        put_profile(out, profile);
        begin_section(out, SECTION_END);
        end_section(out, start);
    }
    begin_section(out, SECTION_END);
    return ta_buffer_check(out, err);
}

int ta_profile_encode_other(struct ta_buffer *encoded,
                            const struct ta_buffer *other, struct ta_error *err)
{
    struct ta_buffer both = {0};

    if (encoded->size < SECTION_HEADER_BYTES)
        return ta_encoding_damaged(err);
    ta_buffer_add(&both, encoded->data, encoded->size - SECTION_HEADER_BYTES);
    size_t start = begin_section(&both, SECTION_OTHER);

    ta_buffer_add(&both, other->data, other->size);
    end_section(&both, start);
    begin_section(&both, SECTION_END);
    int status = ta_buffer_check(&both, err);

    ta_buffer_clear(status ? &both : encoded);
    if (!status)
        *encoded = both;
    return status;
}

bool ta_profile_is_encoded(const void *bytes, size_t size)
{
    return size >= MAGIC_BYTES && !memcmp(bytes, MAGIC, MAGIC_BYTES);
}

int ta_encoding_damaged(struct ta_error *err)
{
    return TA_FAIL(err, TA_EINPUT, "the profile is damaged or cut short");
}

static int take_kind(struct ta_wire *in, struct ta_profile *profile,
                     struct ta_error *err)
{
    uint32_t number = ta_wire_u32(in);
    double weight = ta_wire_double(in);

    if (number >= TA_KINDS || !(weight >= 0 && weight <= TA_MAX_WEIGHT))
        return ta_encoding_damaged(err);
    profile->kind[number].weight = weight;
    for (unsigned bin = 0; bin < TA_SIZE_BINS; bin++) {
        uint64_t count = ta_wire_varint(in);

        if (count > TA_MAX_TOTAL)
            return ta_encoding_damaged(err);
        profile->kind[number].sizes[bin] = count;
    }
    return 0;
}

static int take_row(struct ta_wire *in, struct ta_builder *builder,
                    uint32_t rank, bool counted, struct ta_error *err)
{
    uint32_t peer = 0;

    for (uint64_t left = ta_wire_varint(in); left; left--) {
        uint64_t step = ta_wire_varint(in);
        uint64_t bytes = ta_wire_varint(in);
        uint64_t messages = counted ? ta_wire_varint(in) : 0;

        if (in->failed || step > TA_MAX_RANKS)
            return ta_encoding_damaged(err);
        peer += (uint32_t)step;
        if (ta_builder_add(builder, rank, peer, bytes, messages, err))
            return -1;
    }
    return 0;
}

struct ta_traffic *ta_encoding_take_traffic(struct ta_wire *in, uint32_t ranks,
                                            struct ta_error *err)
{
    uint32_t counted = ta_wire_u32(in);
    uint64_t entries = ta_wire_u64(in);
    uint64_t self_bytes = ta_wire_u64(in);
    struct ta_builder builder;

    if (counted > 1 || !ta_wire_holds(in, entries, 2) ||
        !ta_wire_holds(in, ranks, 1)) {
        ta_encoding_damaged(err);
        return NULL;
    }
    if (ta_builder_init(&builder, ranks, entries, err))
        return NULL;
    int status = ta_builder_add(&builder, 0, 0, self_bytes, 0, err);

    for (uint32_t r = 0; r < ranks && !status; r++)
        status = take_row(in, &builder, r, counted, err);
    if (!status && builder.count != entries)
        status = ta_encoding_damaged(err);
    if (!status)
        return ta_builder_finish(&builder, err);
    ta_builder_clear(&builder);
    return NULL;
}

static int take_matrix(struct ta_wire *in, struct ta_profile *profile,
                       struct ta_error *err)
{
    uint32_t number = ta_wire_u32(in);

    if (number >= TA_KINDS || profile->kind[number].matrix)
        return ta_encoding_damaged(err);
    profile->kind[number].matrix =
        ta_encoding_take_traffic(in, profile->ranks, err);
    return profile->kind[number].matrix ? 0 : -1;
}

static int take_pins(struct ta_wire *in, struct ta_profile *profile,
                     struct ta_error *err)
{
    uint32_t count = ta_wire_u32(in);

    if (profile->pins || !ta_wire_holds(in, count, sizeof(uint32_t)))
        return ta_encoding_damaged(err);
    profile->pins = ta_alloc(count, sizeof(uint32_t), err);
    if (!profile->pins)
        return -1;
    profile->pin_count = count;
    for (uint32_t i = 0; i < count; i++) {
        profile->pins[i] = ta_wire_u32(in);
        if (profile->pins[i] >=
            (profile->ranks ? profile->ranks : TA_MAX_RANKS))
            return ta_encoding_damaged(err);
    }
    return 0;
}

static int take_pattern(struct ta_wire *in, struct ta_profile *profile,
                        struct ta_error *err)
{
    const char *text = ta_wire_string(in);

    if (profile->pattern)
        return ta_encoding_damaged(err);
    profile->pattern = ta_copy(text, strlen(text) + 1, 1, err);
    return profile->pattern ? 0 : -1;
}

static int take_gpus(struct ta_wire *in, struct ta_profile *profile,
                     struct ta_error *err)
{
    profile->gpus = ta_wire_u32(in);
    profile->together = ta_wire_u32(in);
    if (in->failed || !profile->ranks || !profile->gpus ||
        profile->gpus % profile->ranks ||
        (profile->together && profile->ranks % profile->together))
        return ta_encoding_damaged(err);
    return 0;
}

static int complete(struct ta_profile *profile, struct ta_error *err)
{
    const struct ta_phases *phases = &profile->phases;

    if (profile->pattern ? phases->count || ta_rank_loads_known(&profile->loads)
                         : !profile->ranks)
        return ta_encoding_damaged(err);
    for (unsigned k = 0; k < TA_KINDS; k++)
        if (profile->kind[k].matrix && ta_phases_have_kind(phases, k))
            return ta_encoding_damaged(err);
    return ta_profile_sum_exchanges(profile, err);
}

/* The bytes of a profile's others. */
struct others {
    struct ta_wire at[MOST_OTHERS];
    unsigned count;
};

static int take_sections(struct ta_wire *in, struct ta_profile *profile,
                         struct others *others, struct ta_error *err)
{
    static int (*const take[])(struct ta_wire *, struct ta_profile *,
                               struct ta_error *) = {
        [SECTION_KIND] = take_kind,
        [SECTION_MATRIX] = take_matrix,
        [SECTION_PINS] = take_pins,
        [SECTION_PATTERN] = take_pattern,
        [SECTION_PHASES] = ta_encoding_take_phases,
        [SECTION_LOADS] = ta_encoding_take_loads};

    for (;;) {
        uint32_t section = ta_wire_u32(in);
        uint64_t size = ta_wire_u64(in);

        if (!ta_wire_holds(in, size, 1))
            return ta_encoding_damaged(err);
        struct ta_wire content = ta_wire_over(ta_wire_bytes(in, size), size);

        if (section == SECTION_END)
            return in->left ? ta_encoding_damaged(err) : complete(profile, err);
        if (section == SECTION_GPUS && take_gpus(&content, profile, err))
            return -1;
        if (section >= SECTION_OPTIONAL)
            continue;
        if (section == SECTION_OTHER) {
            if (!others || others->count == MOST_OTHERS)
                return ta_encoding_damaged(err);
            others->at[others->count++] = content;
            continue;
        }
        if (section >= TA_COUNT(take))
            return TA_FAIL(err, TA_EINPUT,
                           "the profile has section %u, which needs a newer "
                           "topoaware",
                           section);
        if (take[section](&content, profile, err))
            return -1;
        if (content.failed)
            return ta_encoding_damaged(err);
    }
}

static struct ta_profile *decode_one(const void *bytes, size_t size,
                                     struct others *others,
                                     struct ta_error *err)
{
    struct ta_wire in = ta_wire_over(bytes, size);

    ta_wire_bytes(&in, MAGIC_BYTES);
    uint32_t version = ta_wire_u32(&in);
    uint32_t ranks = ta_wire_u32(&in);

    if (in.failed || !ta_profile_is_encoded(bytes, size)) {
        ta_encoding_damaged(err);
        return NULL;
    }
    if (version < 1 || version > VERSION) {
        ta_error_set(err, TA_EINPUT,
                     "the profile has format %u; this topoaware reads up to %d",
                     version, VERSION);
        return NULL;
    }
    struct ta_profile *profile = ta_profile_create(ranks, err);

    if (profile && !take_sections(&in, profile, others, err))
        return profile;
    ta_profile_destroy(profile);
    return NULL;
}

struct ta_profile *ta_profile_decode(const void *bytes, size_t size,
                                     struct ta_error *err)
{
    struct others others = {0};
    struct ta_profile *profile = decode_one(bytes, size, &others, err);
    struct ta_profile *last = profile;

    for (unsigned i = 0; last && i < others.count; i++) {
        last->other = decode_one(others.at[i].at, others.at[i].left, NULL, err);
        last = last->other;
        /* Only recordings are joined, and those have phases. */
        if (last && (last->ranks != profile->ranks || !last->phases.count ||
                     !profile->phases.count)) {
            ta_encoding_damaged(err);
            last = NULL;
        }
    }
    if (last)
        return profile;
    ta_profile_destroy(profile);
    return NULL;
}
