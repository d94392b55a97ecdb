/* Every reader of profiles. What is read must survive the stored form
 * unchanged. A form feed parts a sparse matrix from its partition. */
#include "tests/fuzz/fuzz.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "lib/base/file.h"
#include "lib/profile/encoding.h"
#include "lib/profile/formats/format.h"
#include "lib/profile/load.h"
#include "lib/profile/shape.h"
#include "lib/profile/spmv.h"
#include "lib/profile/stored.h"
#include "lib/text/text.h"

/* A few bytes can stand for gigabytes of traffic. */
#define MOST_RANKS 256
#define MOST_REACH 256
#define OPEN_RANKS 12

static struct ta_profile *read_unexpanded(const uint8_t *data, size_t size)
{
    struct ta_buffer text = {0};
    struct ta_profile *profile = NULL;

    if (ta_stored_recognise(data, size))
        return ta_stored_decode(data, size, NULL);
    if (ta_profile_is_encoded(data, size))
        return ta_profile_decode(data, size, NULL);
    ta_buffer_add(&text, data, size);
    if (!ta_text_decode(&text, "input", 1 << 16, NULL))
        profile = ta_format_read(&text, "input", NULL, NULL);
    ta_buffer_clear(&text);
    return profile;
}

static bool is_small(const struct ta_profile *profile)
{
    struct ta_pattern pattern;

    return profile->ranks <= MOST_RANKS &&
           (!profile->pattern ||
            (!ta_pattern_parse(&pattern, ta_span_of(profile->pattern), NULL) &&
             pattern.reach <= MOST_REACH));
}

static void store_and_read(const struct ta_profile *profile)
{
    struct ta_buffer first = {0};
    struct ta_buffer second = {0};

    if (ta_stored_encode(profile, &first, NULL))
        abort();
    struct ta_profile *again =
        ta_profile_parse(first.data, first.size, "again", 0, NULL, NULL);

    if (!again || ta_stored_encode(again, &second, NULL) ||
        first.size != second.size ||
        memcmp(first.data, second.data, first.size) != 0)
        abort();
    ta_profile_destroy(again);
    ta_buffer_clear(&first);
    ta_buffer_clear(&second);
}

/* The pattern that is printed for a grid must be one that we read. */
static void find_grid(struct ta_profile *profile)
{
    struct ta_traffic *traffic = ta_profile_total(profile, NULL);
    struct ta_buffer text = {0};
    struct ta_shape shape;

    if (traffic && !ta_shape_find(traffic, &shape, NULL) && shape.in_order) {
        ta_pattern_format(&shape.pattern, &text);
        if (ta_pattern_parse(&shape.pattern, ta_span_of(text.data), NULL) ||
            ta_pattern_ranks(&shape.pattern) != traffic->ranks)
            abort();
    }
    ta_buffer_clear(&text);
    ta_traffic_destroy(traffic);
}

static int as_file(const uint8_t *data, size_t size, char path[32])
{
    int fd = memfd_create("input", 0);

    if (fd < 0 || ta_file_write_all(fd, data, size))
        abort();
    snprintf(path, 32, "/proc/self/fd/%d", fd);
    return fd;
}

static void multiply(const uint8_t *data, size_t size, size_t split)
{
    char matrix[32];
    char partition[32];
    int first = as_file(data, split, matrix);
    int second = as_file(data + split + 1, size - split - 1, partition);

    ta_profile_destroy(ta_spmv_load(matrix, partition, 0, NULL));
    ta_profile_destroy(ta_spmv_load(matrix, "block", 3, NULL));
    close(first);
    close(second);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const uint8_t *mark = size ? memchr(data, '\f', size) : NULL;
    struct ta_profile *profile = read_unexpanded(data, size);

    if (profile && is_small(profile)) {
        uint32_t ranks = profile->ranks ? profile->ranks : OPEN_RANKS;

        ta_profile_destroy(profile);
        profile = ta_profile_parse(data, size, "input", ranks, NULL, NULL);
        if (profile) {
            store_and_read(profile);
            find_grid(profile);
        }
    }
    ta_profile_destroy(profile);
    if (mark)
        multiply(data, size, (size_t)(mark - data));
    return 0;
}
