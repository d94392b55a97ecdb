/* The headers of edge lists and the labels of dense matrices. */
#include <stdio.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/base/random.h"
#include "lib/profile/formats/format.h"
#include "lib/profile/load.h"
#include "tests/unit/profile/helpers.h"

#define TRAFFIC "3: 0>2:7000 2>1:3000"
#define COMMAS "0,2,7000\n2,1,3000\n"
#define BLANKS "0 2 7000\n2 1 3000\n"
#define COUNTED "0,2,4,7000\n2,1,5,3000\n"
#define COUNTED_BLANKS "0 2 4 7000\n2 1 5 3000\n"
#define IN_KB "0,2,7\n2,1,3\n"

static struct ta_warnings warnings;
static struct ta_error err;

static struct ta_profile *read_text(const char *text, const char *columns)
{
    struct ta_buffer bytes = {0};

    warnings = (struct ta_warnings){0};
    ta_buffer_puts(&bytes, text);
    struct ta_profile *profile =
        columns ? ta_format_read_columns(&bytes, "in", columns, &warnings, &err)
                : ta_format_read(&bytes, "in", &warnings, &err);

    ta_buffer_clear(&bytes);
    return profile;
}

static void assert_read(const char *text, const char *columns)
{
    struct ta_profile *profile = read_text(text, columns);

    ck_assert_msg(profile, "%s\nin: %s", err.message, text);
    const char *traffic = traffic_of(profile, UINT32_MAX);

    ck_assert_msg(!strcmp(traffic, TRAFFIC), "%s\nfrom: %s", traffic, text);
}

static const char *const understood[] = {
    /* Row labels of pandas and R, and a spreadsheet's margin. */
    ",from,to,bytes\n0,0,2,7000\n1,2,1,3000\n",
    "\tfrom\tto\tbytes\n0\t0\t2\t7000\n1\t2\t1\t3000\n",
    "   from  to  bytes\n0     0   2   7000\n1     2   1   3000\n",
    ",Unnamed: 0,from,to,bytes\n0,0,0,2,7000\n1,1,2,1,3000\n",
    "\"\",\"from\",\"to\",\"bytes\"\n\"1\",0,2,7000\n\"2\",2,1,3000\n",
    "\"from\" \"to\" \"bytes\"\n\"1\" 0 2 7000\n\"2\" 2 1 3000\n",
    "#,from,to,bytes\n1,0,2,7000\n2,2,1,3000\n",
    ";from;to;bytes\n;0;2;7000\n;2;1;3000\n",
    "| to | from | bytes |\n|---|---|---|\n| 2 | 0 | 7000 |\n| 1 | 2 | 3000 |",
    "bytes,to,from,\n7000,2,0,0\n3000,1,2,1\n",
    /* Names. */
    "rank,peer,messages,bytes\n" COUNTED,
    "SourceRank,destRank,nmsgs,nbytes\n" COUNTED,
    "src,dst,# of messages,total_bytes\n" COUNTED,
    "src,dst,size_class,bytes\n" COUNTED,
    "src,dst,size,bytes\n" COUNTED,
    "src,dst,avg_bytes,bytes\n" COUNTED,
    "rank,peer,bytes_received,bytes_sent\n" COUNTED,
    "src_node,src_rank,dst_rank,bytes\n0,0,2,7000\n1,2,1,3000\n",
    "bytes,RecvRank,SendRank\n7000,2,0\n3000,1,2\n",
    "From\tTo\tMessage Count\tTotal Volume\n0\t2\t4\t7000\n2\t1\t5\t3000\n",
    "from rank to rank number of messages total bytes\n" COUNTED_BLANKS,
    "op,app,host,src,dst,bytes,note\nx,y,z,0,2,7000,\nx,y,z,2,1,3000,late\n",
    /* Units. */
    "src,dst,Volume [kB]\n" IN_KB,
    "src,dst,MBytes\n0,2,0.007\n2,1,0.003\n",
    "src,dst,size_KiB\n0,2,6.8359375\n2,1,2.9296875\n",
    "src dst volume (kB)\n0 2 7\n2 1 3\n",
    "src,dst,volume\n,,kB\n" IN_KB,
    "# Traffic in kB\n" IN_KB,
    "src,dst,count,msg_size\n0,2,7,1000\n2,1,2,1500\n",
    "src,dst,count,bytes/msg\n0,2,7,1000\n2,1,2,1500\n",
    /* Comments and titles. */
    "# src dst messages bytes\n" COUNTED_BLANKS,
    "% Columns: i, j, msgs, bytes\n% a second run\n3\n" COUNTED_BLANKS,
    "# src dst messages bytes\n" COUNTED,
    "My halo traffic\n\nsrc dst messages bytes\n-----\n" COUNTED_BLANKS,
    "# exported from solver\n" BLANKS,
    "# bytes sent from one rank to another\n" BLANKS,
    "My halo traffic\n" COMMAS,
    /* Matrices. */
    "Volume (kB)\n0,0,7\n0,0,0\n0,3,0\n",
    "kB,0,1,2\n0,0,0,7\n1,0,0,0\n2,0,3,0\n",
    "dst,0,1,2\n0,0,0,0\n1,0,0,3000\n2,7000,0,0\n",
    "to/from,a,b,c\na,0,0,0\nb,0,0,3000\nc,7000,0,0\n",
    "# bytes per pair\n0 0 7000\n0 0 0\n0 3000 0\n",
};

START_TEST(headers_are_understood)
{
    for (size_t i = 0; i < TA_COUNT(understood); i++)
        assert_read(understood[i], NULL);
}
END_TEST

/* The text, the cause, and the columns that settle it. */
static const char *const doubtful[][3] = {
    {"a,b,c,d\n" COUNTED, "in:1: no column is named as the sending",
     "from,to,messages,bytes"},
    {"\n# me you messages bytes\n" COUNTED_BLANKS, "in:2: no column",
     "from,to,-,bytes"},
    {"#wer,wem,oft,viel\n" COUNTED, "in:1: no column", "from,to,-,bytes"},
    {"src dst bytes\n" COUNTED_BLANKS, "3 names for 4 columns",
     "from,to,-,bytes"},
    {"src,dst,bytes\n0,0,2,7000\n1,2,1,3000\n", "3 names for 4 columns",
     "-,from,to,bytes"},
    {"src,dst,MB/s\n" IN_KB, "no column is named bytes", "from,to,kB"},
    {"src,dst,bytes (x1000)\n" IN_KB, "no column is named bytes", "from,to,kB"},
    {"src,dst,bytes,bytes\n" COUNTED, "the same thing", "from,to,-,bytes"},
    {"rank,peer,bytes_recv\n2,0,7000\n1,2,3000\n", "which rank sent",
     "to,from,bytes"},
    {"src,dst,size,count\n0,2,1000,7\n2,1,1500,2\n", "may be all the bytes",
     "from,to,bytes-per-message,messages"},
    {"src,dst,volume\n,,thousands\n" IN_KB, "in:2: ", "from,to,kB"},
    {COUNTED, "more messages than bytes", "from,to,messages,bytes"},
};

START_TEST(a_header_in_doubt_is_refused_until_the_columns_are_named)
{
    for (size_t i = 0; i < TA_COUNT(doubtful); i++) {
        ck_assert_msg(!read_text(doubtful[i][0], NULL), "accepted: %s",
                      doubtful[i][0]);
        ASSERT_HAS(err.message, doubtful[i][1]);
        ASSERT_HAS(err.message, "--columns");
        assert_read(doubtful[i][0], doubtful[i][2]);
    }
    assert_read(",0,1,2\n0,0,2,7000\n1,2,1,3000\n", "-,from,to,bytes");
}
END_TEST

START_TEST(a_square_list_is_no_matrix)
{
    ck_assert(!read_text(
        ",src,dst,msgs,words\n0,0,1,2,9\n1,1,2,2,9\n2,2,3,2,9\n3,3,0,2,9\n",
        NULL));
    ASSERT_HAS(err.message, "in:1: no column is named bytes");
}
END_TEST

START_TEST(a_point_that_may_part_thousands_is_refused)
{
    ck_assert(!read_text("from\tto\tbytes\n0\t1\t1.200\n1\t0\t70\n", NULL));
    ASSERT_HAS(err.message,
               "in:2: a point here may mark decimals or thousands");
    assert_read("from to kB\n0 2 7.000\n2 1 3.000\n", NULL);
}
END_TEST

START_TEST(stated_columns_are_checked)
{
    static const char *const wrong[][2] = {
        {"from,to,mesages,bytes", "--columns: 'mesages' is none of"},
        {"from,-,-,bytes", "--columns: no column is named as the receiving"},
        {"from,to,bytes", "in:1: 4 cells, but the list has 3 columns"}};

    for (size_t i = 0; i < TA_COUNT(wrong); i++) {
        ck_assert(!read_text(COUNTED, wrong[i][0]));
        ASSERT_HAS(err.message, wrong[i][1]);
    }
}
END_TEST

START_TEST(what_is_passed_over_gets_a_warning)
{
    assert_read("src,dst,tag,bytes\n" COUNTED, NULL);
    ck_assert_str_eq(warnings.lines[0], "in:1: the column 'tag' is not used");
    assert_read("# nodes have 4 GB\n" COMMAS, NULL);
    ASSERT_HAS(warnings.lines[0], "in:1: the unit in this line is not applied");
}
END_TEST

START_TEST(labels_out_of_order_are_refused)
{
    ck_assert(!read_text("r1,0,1,2\nr10,3,0,4\nr2,5,6,0\n", NULL));
    ASSERT_HAS(err.message, "in:3: 'r2' comes after 'r10'");
    ck_assert(!read_text(",b,a,c\na,1,0,2\nb,0,3,4\nc,5,6,0\n", NULL));
    ASSERT_HAS(err.message, "in:2: 'a' is row 1 but column 2");
}
END_TEST

START_TEST(columns_may_come_in_any_order_and_form)
{
    static const char *const cells[][5] = {
        {"0", "2", "from", "Source Rank", "send_rank"},
        {"2", "1", "to", "Target", "dstRank"},
        {"7000", "3000", "bytes", "Total Amount", "payload_bytes"},
        {"4", "5", "messages", "Total Count", "num_msgs"},
        {"1.5", "2.5", "time", "Wait", "t_max"}};
    struct ta_random random = {3};

    for (unsigned round = 0; round < 500; round++) {
        uint32_t order[] = {0, 1, 2, 3, 4};
        char separator = ",;\t|"[ta_random_below(&random, 4)];
        bool labels = ta_random_below(&random, 2);
        struct ta_buffer text = {0};

        ta_random_shuffle(&random, order, TA_COUNT(order));
        if (!labels && ta_random_below(&random, 2))
            ta_buffer_puts(&text, "# ");
        for (unsigned line = 0; line < 3; line++) {
            if (labels)
                ta_buffer_printf(&text, "%.*u%c", !!line, line, separator);
            for (size_t i = 0; i < TA_COUNT(order); i++)
                ta_buffer_printf(
                    &text, "%s%c",
                    cells[order[i]]
                         [line ? line - 1 : 2 + ta_random_below(&random, 3)],
                    i + 1 < TA_COUNT(order) ? separator : '\n');
        }
        assert_read(text.data, NULL);
        struct ta_profile *profile = parsed(text.data, 0);

        ck_assert_uint_eq(profile->kind[0].matrix->messages[1], 5);
        ta_profile_destroy(profile);
        ta_buffer_clear(&text);
    }
}
END_TEST

TEST_CASE(headers, headers_are_understood,
          a_header_in_doubt_is_refused_until_the_columns_are_named,
          a_square_list_is_no_matrix,
          a_point_that_may_part_thousands_is_refused,
          stated_columns_are_checked, what_is_passed_over_gets_a_warning,
          labels_out_of_order_are_refused,
          columns_may_come_in_any_order_and_form)
