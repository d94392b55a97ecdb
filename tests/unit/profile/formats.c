/* The readers of matrices and graphs. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/base/random.h"
#include "lib/profile/formats/market.h"
#include "lib/profile/load.h"
#include "tests/unit/profile/helpers.h"

#define MARKET "%%MatrixMarket matrix "
#define HEADING "# POINT TO POINT\n"
#define PATH "3: 0>1:5 1>0:5 1>2:70 2>1:70"
#define RING "5: 0>1:10 1>2:20 2>3:30 3>4:40 4>0:50"

void check_refused(const char *text, const char *part)
{
    struct ta_error err;

    ck_assert_msg(!ta_profile_parse(text, strlen(text), "in", 0, NULL, &err),
                  "accepted: %s", text);
    ASSERT_HAS(err.message, part);
}

struct ta_profile *parsed(const char *text, uint32_t ranks)
{
    struct ta_error err;
    struct ta_profile *profile =
        ta_profile_parse(text, strlen(text), "in", ranks, NULL, &err);

    ck_assert_msg(profile, "%s\nin: %.1000s", err.message, text);
    return profile;
}

const char *traffic_of(struct ta_profile *profile, uint32_t rows)
{
    static char text[16384];
    struct ta_traffic *total = ta_profile_total(profile, NULL);
    FILE *out = fmemopen(text, sizeof(text), "w");

    fprintf(out, "%u:", total->ranks);
    for (uint32_t r = 0; r < total->ranks && r < rows; r++)
        for (size_t e = total->first[r]; e < total->first[r + 1]; e++)
            fprintf(out, " %u>%u:%" PRIu64, r, total->peer[e], total->bytes[e]);
    ck_assert_int_eq(fclose(out), 0);
    ta_traffic_destroy(total);
    ta_profile_destroy(profile);
    return text;
}

static const char *const samples[][2] = {
    {MARKET "coordinate integer general\n3 3 5\n3 2 70\n1 2 2\n2 1 5\n"
            "2 3 70\n1 2 3\n",
     PATH},
    {MARKET "coordinate real symmetric\n%\n3 3 3\n2 1 5.0\n3 2 7D1\n1 1 9\n",
     PATH},
    {MARKET "coordinate integer skew-symmetric\n3 3 2\n2 1 -5\n3 2 70\n", PATH},
    {MARKET "coordinate pattern general\n3 3 1\n1 3\n", "3: 0>2:1"},
    {MARKET "array real general\n2 2\n0\n3\n4\n0\n", "2: 0>1:4 1>0:3"},
    {MARKET "array integer symmetric\n3 3\n0\n5\n0\n0\n70\n0\n", PATH},
    {MARKET "coordinate integer general\n2 2 1\n1 2 9007199254740993\n",
     "2: 0>1:9007199254740993"},
    {MARKET "coordinate real general\n2 2 2\n1 2 0.25\n2 1 0.5\n",
     "2: 0>1:250000000 1>0:500000000"},
    {"\xef\xbb\xbf" MARKET "COORDINATE Integer Symmetric\r\n3 3 2\r\n"
     "2\t1\t5\r\n\r\n3 2 70",
     PATH},
    {"0 5 0 \n5 0 70 \n0 70 0 \n", PATH},
    {"Bytes sent\n0;5,0;0\n5;0;70\n0;70;0\n", PATH},
    {",0,1,2\n0,0,5,0\n1,5,0,70\n2,0,70,0\n", PATH},
    {"rank,a,b,c\na,0,5,0\nb,5,0,70\nc,0,70,0\n", PATH},
    {",0,1,2\nr0,0,5,0\nr1,5,0,70\nr2,0,70,0\n", PATH},
    {"5\n0 1 10\n1 2 20\n2 3 30\n3 4 40\n4 0 50\n", RING},
    {"0,1,10\n1,2,20 # note\n2,3,30\n3,4,40\n4,0,50\n", RING},
    {"bytes,dst,src\n10,1,0\n20,2,1\n30,3,2\n40,4,3\n50,0,4\n", RING},
    {"% METIS\n3 2 001\n2 5\n1 5 3 70\n2 70\n", PATH},
    {"3 2 011 2\n9 9 2 5\n9 9 1 5 3 70\n9 9 2 70\n", PATH},
    {"3 1\n3\n\n1\n", "3: 0>2:1 2>0:1"},
    {"0\n3 4\n0 010\n1 5 1\n2 5 0 70 2\n1 70 1\n", PATH},
    {"0\n3 4\n1 111\n30 9 1 5 20\n20 9 2 5 30 70 10\n10 9 1 70 20\n", PATH},
    /* C repeats I, and a get's data comes from the peer. */
    {HEADING "E\t0\t1\t5 bytes\t1 msgs sent\nI\t0\t1\t2 bytes\t1 msgs sent\n"
             "# OSC\nR\t0\t1\t9 bytes\t1 msgs sent\n# COLLECTIVES\n"
             "C\t0\t1\t2 bytes\t1 msgs sent\n" HEADING HEADING,
     "3: 0>1:7 1>0:9"},
    {"access-order 3\n0 2 0\n", "3: 0>2:2 2>0:2"},
};

START_TEST(each_format_is_read)
{
    for (size_t i = 0; i < TA_COUNT(samples); i++)
        ck_assert_str_eq(traffic_of(parsed(samples[i][0], 0), UINT32_MAX),
                         samples[i][1]);
}
END_TEST

static const char *const faults[][2] = {
    {" \n", "in: the file is empty"},
    {"hello\n", "in:1: not a profile"},
    {MARKET "coordinate integer general\n2 2 2\n1 2 3\n", "after 1 of its 2"},
    {MARKET "coordinate integer general\n2 2 1\n1 2 3\n2 1 3\n", "in:4: more"},
    {MARKET "coordinate integer general\n2 2 1\n0 1 3\n", "in:3: entry (0, 1)"},
    {MARKET "coordinate integer general\n2 3 0\n", "must be square"},
    {MARKET "coordinate real general\n2 2 1\n1 2 -3\n", "-3 is negative"},
    {MARKET "coordinate real general\n2 2 1\n1 2 1,5\n", "decimal mark"},
    {MARKET "coordinate complex general\n2 2 0\n", "complex values"},
    {MARKET "coordinate real general\n2 2 2\n1 2 9e18\n2 1 9e18\n", "2^63"},
    {"0,1,10\n#VALUE!,2,20\n2,0,30\n1,0,5\n", "in:2: '#VALUE!' is not a"},
    {"0,1,10\n1,2,#N/A\n2,0,30\n1,0,5\n", "in:2: '#N/A' is not a number"},
    {"NaN,1,0,0,0\n1,0,0,0,0\n1,0,0,0,0\n", "in:1: 'NaN' is not a number"},
    {"0,1,10\n1,2,\n2,0,30\n1,0,5\n", "in:2: 2 numbers, but line 1 has 3"},
    {"from,to,bytes\n0,1,\n1,0,\n", "the column of bytes is empty"},
    {"from,to,bytes\n0,1,5\ntotal,,5\n", "in:3: 'total' is not a number"},
    {"0;1.200\n5;0\n", "decimals or thousands"},
    {"0,1,0,0,0\n1,0,0,0,0\n", "must be square"},
    {"0 1 100\n1 2 100\n2 0 100\n", "a dense matrix or an edge list"},
    {"1,2,9\n2,3,9\n3,4,9\n4,1,9\n", "never name rank 0"},
    {"3\n0 3 9\n", "in:2: rank 3 is not among"},
    {"3 3\n2\n1 3\n2\n", "promises 6"},
    {"0\n2 2\n0 000\n1 1\n1 2\n", "has no vertex 2"},
    {HEADING "E\t0\t1\t5 bytes\t1 msgs sent\n", "files of 1 ranks"},
    {HEADING "E\t0\t1\t5 by\n" HEADING, "in:2: expected a line"},
};

START_TEST(faults_are_named)
{
    for (size_t i = 0; i < TA_COUNT(faults); i++)
        check_refused(faults[i][0], faults[i][1]);
}
END_TEST

START_TEST(edges_without_bytes_get_a_warning)
{
    static const char text[] = "0,1,\n1,2,\n2,3,\n3,0,\n";
    struct ta_warnings warnings = {0};

    ta_profile_destroy(
        ta_profile_parse(text, strlen(text), "in", 0, &warnings, NULL));
    ASSERT_HAS(warnings.lines[0], "each counts as 1");
}
END_TEST

#define MOST_RANKS 16

struct random_matrix {
    uint32_t ranks;
    unsigned arcs;
    uint64_t bytes[MOST_RANKS][MOST_RANKS];
};

/* Symmetric, for the graph formats, with a pair from first to last rank. */
static void draw(struct random_matrix *matrix, struct ta_random *random)
{
    *matrix = (struct random_matrix){.ranks = 5 + ta_random_below(random, 12)};
    for (uint32_t a = 0; a < matrix->ranks; a++)
        for (uint32_t b = 0; b < a; b++)
            if (a - b == matrix->ranks - 1 || !ta_random_below(random, 3)) {
                matrix->bytes[a][b] = matrix->bytes[b][a] =
                    1 + (ta_random_next(random) >> (10 + a * 3));
                matrix->arcs += 2;
            }
}

enum {
    EXPECTED,
    DENSE,
    EDGES,
    METIS,
    SCOTCH,
    FORMS
};

static void write_row(const struct random_matrix *matrix, uint32_t a,
                      struct ta_buffer *text)
{
    unsigned degree = 0;

    for (uint32_t b = 0; b < matrix->ranks; b++)
        degree += matrix->bytes[a][b] > 0;
    ta_buffer_printf(&text[SCOTCH], "\n%u", degree);
    ta_buffer_puts(&text[METIS], "\n");
    for (uint32_t b = 0; b < matrix->ranks; b++) {
        uint64_t bytes = matrix->bytes[a][b];

        ta_buffer_printf(&text[DENSE], "%s%" PRIu64, b ? "," : "\n", bytes);
        if (!bytes)
            continue;
        ta_buffer_printf(&text[EXPECTED], " %u>%u:%" PRIu64, a, b, bytes);
        ta_buffer_printf(&text[EDGES], "\n%u %u %" PRIu64, b, a, bytes);
        ta_buffer_printf(&text[METIS], " %u %" PRIu64, b + 1, bytes);
        ta_buffer_printf(&text[SCOTCH], " %" PRIu64 " %u", bytes, b);
    }
}

START_TEST(one_matrix_reads_alike_in_every_format)
{
    struct ta_random random = {5};
    struct random_matrix matrix;

    for (unsigned round = 0; round < 200; round++) {
        struct ta_buffer text[FORMS] = {0};

        draw(&matrix, &random);
        ta_buffer_printf(&text[EXPECTED], "%u:", matrix.ranks);
        ta_buffer_printf(&text[EDGES], "%u", matrix.ranks);
        ta_buffer_printf(&text[METIS], "%u %u 1", matrix.ranks,
                         matrix.arcs / 2);
        ta_buffer_printf(&text[SCOTCH], "0\n%u %u\n0 010", matrix.ranks,
                         matrix.arcs);
        for (uint32_t a = 0; a < matrix.ranks; a++)
            write_row(&matrix, a, text);
        for (unsigned form = DENSE; form < FORMS; form++) {
            struct ta_profile *profile = parsed(text[form].data, 0);
            const struct ta_traffic *read = profile->kind[0].matrix;

            ta_buffer_clear(&text[form]);
            ta_market_write(read, read->bytes, &text[form], NULL);
            ck_assert_str_eq(traffic_of(profile, MOST_RANKS), text->data);
            ck_assert_str_eq(traffic_of(parsed(text[form].data, 0), MOST_RANKS),
                             text->data);
            ta_buffer_clear(&text[form]);
        }
        ta_buffer_clear(text);
    }
}
END_TEST

TEST_CASE(formats, each_format_is_read, faults_are_named,
          edges_without_bytes_get_a_warning,
          one_matrix_reads_alike_in_every_format)
