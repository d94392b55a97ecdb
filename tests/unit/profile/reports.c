/* The readers of other tools' reports: decomposePar and APS. */
#include <stdio.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/profile/load.h"
#include "tests/unit/profile/helpers.h"

#define RUN "Build  : 12\nExec   : decomposePar\nCreate time\n"
#define MESH(name) "\nDecomposing mesh " name "\n"
#define CELLS(n) "\nProcessor " #n "\n    Number of cells = 9\n"
#define FACES(n, count)                                                        \
    "    Number of faces shared with processor " #n " = " #count "\n"
#define SUM "    Number of processor faces = 1\n"
#define LAST "\nMax number of cells = 9\nProcessor 0: field transfer\n"
#define TWO CELLS(0) FACES(1, 4) SUM CELLS(1) FACES(0, 4) SUM LAST
#define THREE                                                                  \
    CELLS(0)                                                                   \
    FACES(1, 5)                                                                \
    SUM CELLS(1) FACES(0, 5) FACES(2, 70) SUM CELLS(2) FACES(1, 70) SUM LAST
#define REGIONS RUN MESH("air") THREE MESH("wall") TWO "End\n"

#define HEADER                                                                 \
    "| Data Transfers per Rank-to-Rank Communication\n|----\n"                 \
    "| Rank --> Rank  Time(sec)  Volume(MB)  Volume(%)  Transfers\n|----\n"
#define ROWS " 0002 --> 0000 9.1 1.50 75 30\n 0000 --> 0001 0.2 0.50 25 10\n"
#define TOTAL "|====\n| TOTAL 9.3 2.00 100 40\n"
#define NODES                                                                  \
    "| Node --> Node  Volume(MB)  Volume(%)\n 0001 --> 0000 8.00 100\n"        \
    "| TOTAL 8.00 100\n"
#define SENT "3: 0>1:500000 2>0:1500000"

static const char *const samples[][2] = {
    {RUN THREE "End\n", "3: 0>1:5 1>0:5 1>2:70 2>1:70"},
    {REGIONS, "3: 0>1:9 1>0:9 1>2:70 2>1:70"},
    /* A job's whole output. */
    {"Exec : blockMesh\nEnd\n" RUN TWO "End\nExec : icoFoam\nTime = 1\n",
     "2: 0>1:4 1>0:4"},
    {CELLS(0) FACES(1, 4) FACES(1, 3) CELLS(1) FACES(0, 3) FACES(0, 4),
     "2: 0>1:7 1>0:7"},
    {CELLS(0) FACES(2, 4) "Processor 1: Number of cells = 0\n" CELLS(2)
         FACES(0, 4) "Processor 3 (empty)\n",
     "4: 0>2:4 2>0:4"},
    {TWO "Processor 0\n    Number of faces = 3\n"
         "    Number of edges shared with processor 1 = 2\n",
     "2: 0>1:4 1>0:4"},
    {HEADER ROWS TOTAL "| AVG 1 1 1 1\n", SENT},
    {"Loading 100%\n" NODES HEADER ROWS TOTAL NODES, SENT},
    {"| Rank <-> Rank Volume(MB) Volume(%) Transfers\n"
     "0000 <-> 0001 3 100 2000001\n| TOTAL 3 100 2e+06\n",
     "2: 0>1:1500000 1>0:1500000"},
};

START_TEST(reports_are_read)
{
    for (size_t i = 0; i < TA_COUNT(samples); i++)
        ck_assert_str_eq(traffic_of(parsed(samples[i][0], 0), UINT32_MAX),
                         samples[i][1]);
}
END_TEST

START_TEST(transfers_are_messages_and_lost_bytes_get_a_warning)
{
    static const char text[] =
        HEADER "0 --> 1 1 0.00 30 7\n1 --> 0 1 0.01 70 2\n| TOTAL 2 0.01 100 9";
    struct ta_warnings warnings = {0};
    struct ta_profile *profile =
        ta_profile_parse(text, strlen(text), "in", 0, &warnings, NULL);

    ck_assert_uint_eq(profile->kind[0].matrix->messages[0], 7);
    ck_assert_uint_eq(profile->kind[0].matrix->messages[1], 2);
    ASSERT_HAS(warnings.lines[0], "1 rows show 0.00 MB");
    ta_profile_destroy(profile);
}
END_TEST

static const char *const faults[][2] = {
    {RUN TWO "End\n" RUN TWO "End\n", "in:23: a second decomposition"},
    {RUN MESH("region0") TWO "End\n" REGIONS, "a second decomposition"},
    {TWO THREE, "a second decomposition"},
    {CELLS(1) FACES(0, 4), "in:3: expected processor 0, not 1"},
    {FACES(0, 4) TWO, "in:1: these faces have no processor"},
    {CELLS(0) FACES(1, 4) CELLS(1) FACES(0, 5), "lacks lines"},
    {CELLS(0) FACES(1, many), "in:4: expected 'Number of faces"},
    {RUN "dry-run: decomposing mesh region0\nEnd\n", "-dry-run"},
    {HEADER ROWS "| [skipped 4 lines]\n" TOTAL, "in:7: rows are missing"},
    {HEADER ROWS "| TOTAL 9.3 2.50 100 40\n", "hold 2.00 MB in 40 transfers"},
    {HEADER ROWS "| TOTAL 9.3 2.00 100 41\n", "filters off"},
    {HEADER ROWS TOTAL HEADER ROWS TOTAL, "in:11: a second table"},
    {HEADER "n1 --> n2 9.3 2.00 100 40\n" TOTAL, "in:5: expected a row"},
    {HEADER "0 --> 1 9.3 2,00 100 40\n" TOTAL, "'2,00' is no amount"},
    {HEADER "0 --> 1 2.00 100 40\n" TOTAL, "3 numbers"},
    {HEADER "0 --> 99999999999 9.3 2.00 100 40\n" TOTAL, "the limit is"},
    {"| Rank --> Rank Volume(GB) Transfers\n", "Volume(MB)"},
    {NODES, "no table of rank to rank"},
    {"| Data Transfers per Rank\n| Rank Volume(MB) Volume(%) Transfers\n"
     "0 1 50 2\n1 1 50 2\n",
     "no table of rank to rank"},
};

START_TEST(faults_in_reports_are_named)
{
    for (size_t i = 0; i < TA_COUNT(faults); i++)
        check_refused(faults[i][0], faults[i][1]);
}
END_TEST

static void check_whole_or_refused(const char *text, const char *whole)
{
    struct ta_profile *profile =
        ta_profile_parse(text, strlen(text), "in", 0, NULL, NULL);

    if (profile)
        ck_assert_msg(!strcmp(traffic_of(profile, UINT32_MAX), whole),
                      "half read: %s", text);
}

START_TEST(no_cut_or_lost_line_gives_half_a_profile)
{
    static const char *const reports[][2] = {
        {REGIONS, "3: 0>1:9 1>0:9 1>2:70 2>1:70"}, {HEADER ROWS TOTAL, SENT}};
    char text[2048];

    for (size_t i = 0; i < TA_COUNT(reports); i++) {
        const char *report = reports[i][0];

        for (int at = 0; report[at]; at++) {
            snprintf(text, sizeof(text), "%.*s", at, report);
            check_whole_or_refused(text, reports[i][1]);
            if (at && report[at - 1] != '\n')
                continue;
            snprintf(text, sizeof(text), "%.*s%s", at, report,
                     strchr(report + at, '\n'));
            check_whole_or_refused(text, reports[i][1]);
        }
    }
}
END_TEST

TEST_CASE(reports, reports_are_read,
          transfers_are_messages_and_lost_bytes_get_a_warning,
          faults_in_reports_are_named, no_cut_or_lost_line_gives_half_a_profile)
