#include "lib/profile/spmv.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/base/sort.h"
#include "lib/profile/formats/cells.h"
#include "lib/profile/formats/market.h"
#include "lib/text/text.h"

#define VALUE_BYTES 8

struct product {
    uint64_t rows;
    uint32_t ranks;
    uint32_t *owner; /* of each row; NULL for equal blocks */
    /* A rank that needs another's x[i], as rank << 32 | i. */
    uint64_t *needs;
    size_t count;
    size_t capacity;
};

static uint32_t owner_of(const struct product *product, uint32_t row)
{
    uint64_t size = product->rows / product->ranks;
    uint64_t longer = product->rows % product->ranks;

    if (product->owner)
        return product->owner[row];
    /* As in PETSc, the first ranks take the rows that are left over. */
    return (uint32_t)(row < longer * (size + 1) ? row / (size + 1)
                                                : (row - longer) / size);
}

static int parse_partition(struct product *product, struct ta_lines lines,
                           struct ta_error *err)
{
    uint32_t limit = product->ranks ? product->ranks : TA_MAX_RANKS;
    size_t capacity = 0;
    struct ta_cells cells;
    struct ta_span cell;
    uint64_t rows = 0;
    uint64_t rank;

    ta_cells_skip_titles(&lines);
    while (ta_cells_line(&lines, &cells)) {
        while (ta_cells_next(&cells, &cell)) {
            if (!ta_cell_count(cell, &rank) || rank >= limit)
                return TA_FAIL_AT(&lines, err, "'%.*s' is no rank below %u",
                                  TA_SPAN_ARGS(cell), limit);
            if (ta_grow(&product->owner, &capacity, rows + 1, sizeof(uint32_t),
                        err))
                return -1;
            product->owner[rows++] = (uint32_t)rank;
            if (rank >= product->ranks)
                product->ranks = (uint32_t)rank + 1;
        }
    }
    if (rows != product->rows)
        return TA_FAIL_AT(&lines, err,
                          "the partition has %" PRIu64
                          " numbers, but the matrix has %" PRIu64 " rows",
                          rows, product->rows);
    return 0;
}

static int read_partition(struct product *product, const char *path,
                          struct ta_error *err)
{
    struct ta_buffer text = {0};
    bool stated = product->ranks;

    if (!strcmp(path, "block"))
        return stated ? 0
                      : TA_FAIL(err, TA_EINPUT,
                                "a block partition needs a rank count");
    int status =
        ta_text_load(path, TA_MAX_FILE_BYTES, &text, err)
            ? -1
            : parse_partition(
                  product, (struct ta_lines){path, {text.data, text.size}, 0},
                  err);

    ta_buffer_clear(&text);
    for (uint64_t row = 0; !status && !stated && row < product->rows; row++)
        stated = product->owner[row] == 0;
    if (!status && !stated)
        return TA_FAIL(err, TA_EINPUT,
                       "%s: rank 0 has no row; ranks count from 0. If that is "
                       "right, give the rank count",
                       path);
    return status;
}

static int note_need(void *context, uint32_t row, uint32_t column,
                     uint64_t amount, struct ta_error *err)
{
    struct product *product = context;
    uint64_t rank = owner_of(product, row);

    (void)amount;
    if (rank == owner_of(product, column))
        return 0;
    if (ta_grow(&product->needs, &product->capacity, product->count + 1,
                sizeof(uint64_t), err))
        return -1;
    product->needs[product->count++] = rank << 32 | column;
    return 0;
}

static struct ta_traffic *add_up(struct product *product, struct ta_error *err)
{
    struct ta_builder builder;
    int status = ta_builder_init(&builder, product->ranks, 0, err);

    ta_sort_u64(product->needs, product->count);
    for (size_t i = 0; !status && i < product->count; i++) {
        uint64_t need = product->needs[i];

        if (!i || need != product->needs[i - 1])
            status =
                ta_builder_add(&builder, owner_of(product, (uint32_t)need),
                               (uint32_t)(need >> 32), VALUE_BYTES, 1, err);
    }
    if (!status)
        return ta_builder_finish(&builder, err);
    ta_builder_clear(&builder);
    return NULL;
}

static struct ta_profile *to_profile(struct product *product,
                                     struct ta_error *err)
{
    struct ta_profile *profile = ta_profile_create(product->ranks, err);
    struct ta_traffic *matrix = profile ? add_up(product, err) : NULL;

    if (!matrix) {
        ta_profile_destroy(profile);
        return NULL;
    }
    struct ta_kind_traffic *kind = &profile->kind[TA_KIND_POINT_TO_POINT];

    kind->matrix = matrix;
    for (size_t e = 0; e < matrix->first[matrix->ranks]; e++) {
        matrix->messages[e] = 1;
        kind->sizes[ta_size_bin(matrix->bytes[e])]++;
    }
    return profile;
}

struct ta_profile *ta_spmv_load(const char *matrix_path, const char *partition,
                                uint32_t ranks, struct ta_error *err)
{
    struct ta_reader reader = {.lines.name = matrix_path, .scale = 1};
    struct product product = {.ranks = ranks};
    struct ta_profile *profile = NULL;
    struct ta_buffer text = {0};
    struct ta_market market;

    if (ta_text_load(matrix_path, TA_MAX_FILE_BYTES, &text, err))
        goto out;
    reader.lines.rest = (struct ta_span){text.data, text.size};
    if (ta_market_header(&reader, &market, err))
        goto out;
    product.rows = market.rows;
    market.structure_only = true;
    market.visit = note_need;
    market.context = &product;
    if (!read_partition(&product, partition, err) &&
        !ta_market_entries(&reader, &market, err))
        profile = to_profile(&product, err);
out:
    ta_buffer_clear(&text);
    free(product.owner);
    free(product.needs);
    return profile;
}
