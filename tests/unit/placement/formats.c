#include "tests/unit/runner.h"

#include <stdio.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/base/random.h"
#include "lib/placement/formats.h"
#include "lib/slurm/hostlist.h"

static const struct ta_job three_nodes = {"n[1-3]", NULL, false};
static struct ta_error err;

static struct ta_placement *parse(const char *text, const struct ta_job *job)
{
    return ta_placement_parse(text, strlen(text), "f", job, &err);
}

static void assert_written(const struct ta_placement *placement,
                           enum ta_placement_format format,
                           const char *expected)
{
    struct ta_buffer out = {0};

    ck_assert_msg(placement, "%s", err.message);
    ck_assert_int_eq(ta_placement_write(placement, format, &out, NULL), 0);
    ck_assert_str_eq(out.data, expected);
    ta_buffer_clear(&out);
}

static void assert_converts(const char *text, const struct ta_job *job,
                            enum ta_placement_format format,
                            const char *expected)
{
    struct ta_placement *placement = parse(text, job);

    assert_written(placement, format, expected);
    ta_placement_destroy(placement);
}

static void assert_hosts(const char *text, const struct ta_job *job,
                         const char *expected)
{
    assert_converts(text, job, TA_FORMAT_HOSTFILE, expected);
}

static void assert_refused(const char *text, const struct ta_job *job,
                           const char *message)
{
    ck_assert_msg(!parse(text, job), "accepted: %s", text);
    ck_assert_msg(strstr(err.message, message), "%s", err.message);
}

/* This order is not its own inverse, so confusing slots with ranks shows. The
 * last text also pins version 1 of our JSON. */
START_TEST(each_format_converts_to_each_other)
{
    static const char *const texts[] = {
        [TA_FORMAT_HOSTFILE] = "n2\nn3\nn1\n",
        [TA_FORMAT_CRAY] = "2\n0\n1\n",
        [TA_FORMAT_RANKFILE] =
            "rank 0=n2 slot=0\nrank 1=n3 slot=0\nrank 2=n1 slot=0\n",
        [TA_FORMAT_TASKMAP] = "[[1,2,1,1],[0,1,1,1]]\n",
        [TA_FORMAT_JSON] =
            ("{\"format\":\"topoaware-placement\",\"version\":1,\"nodes\":"
             "[\"n1\",\"n2\",\"n3\"],\"node_of\":[1,2,0]}\n"),
    };

    for (size_t from = 0; from < TA_COUNT(texts); from++) {
        for (size_t to = 0; to < TA_COUNT(texts); to++)
            assert_converts(texts[from], &three_nodes,
                            (enum ta_placement_format)to, texts[to]);
    }
}
END_TEST

START_TEST(indexes_follow_the_list_as_given)
{
    const struct ta_job unsorted = {"n[3,1,2]", NULL, false};

    assert_converts("n1\nn2\nn3\n", &unsorted, TA_FORMAT_CRAY, "2\n0\n1\n");
    assert_hosts("[[0,3,1,1]]", &unsorted, "n3\nn1\nn2\n");
    assert_hosts("rank 2=+n0\nrank 0=+n1 slot=0:*\nrank 1=n2", &unsorted,
                 "n1\nn2\nn3\n");
}
END_TEST

START_TEST(a_repeated_host_is_one_node)
{
    assert_converts("n1,n2,n1,n2", NULL, TA_FORMAT_TASKMAP, "[[0,2,1,2]]\n");
    assert_converts("n1,n2,n1,n2", NULL, TA_FORMAT_RANKFILE,
                    "rank 0=n1 slot=0\nrank 1=n2 slot=0\n"
                    "rank 2=n1 slot=1\nrank 3=n2 slot=1\n");
}
END_TEST

START_TEST(a_rank_order_is_cut_at_the_jobs_counts)
{
    const struct ta_job uneven = {"a,b", "3,4", false};

    assert_converts("6,5\n4,0-3", &uneven, TA_FORMAT_CRAY, "4,5,6\n0,1,2,3\n");
    assert_refused("0-5", &uneven, "orders 6 ranks, but the job has 7 tasks");
}
END_TEST

START_TEST(hostfiles_are_read_as_people_save_them)
{
    static const char *const texts[] = {
        "a\na\nb",
        "\357\273\277a\r\na\r\nb\r\n",
        "# title\n\n  a \t\na # again\n\nb\n\n",
        "a,a,b,\n",
        "a;a;b",
        "a a\tb",
        "\"a\"\n\"a\"\n\"b\"\n",
        "a*2,b",
        "a:2\nb:1\n",
        "a slots=2 max_slots=8\nb SLOTS=1\n",
        "a max_slots=2\nb\n",
        "a max-slots=8 slots = 2\nb cpu=1 port=22 username=me\n",
        "a count=2,b slots=1 // small\n",
        "me@a slots=2\nyou@b\n",
        "a:2 binding=user:0,1 ifhn=a-ib\nb user=me\n",
        "a.site.test\na\nb\n",
        "rank 0=me@a slot=0\nrank 1=a.site.test slot=1\nrank 2=b slot=0\n",
    };

    for (size_t i = 0; i < TA_COUNT(texts); i++)
        assert_hosts(texts[i], NULL, "a\na\nb\n");
    assert_hosts("n[08-10],n08", NULL, "n08\nn09\nn10\nn08\n");
    assert_hosts("n[1-2]:2,m:2", NULL, "n1\nn1\nn2\nn2\nm\nm\n");
}
END_TEST

START_TEST(a_host_with_a_domain_is_the_jobs_node)
{
    const struct ta_job long_names = {"a.x,b.x", NULL, false};

    assert_converts("n2.x\nn3\nn1.x\n", &three_nodes, TA_FORMAT_CRAY,
                    "2\n0\n1\n");
    assert_hosts("n2.x\n+n2\nn1.x\n", &three_nodes, "n2.x\nn3\nn1.x\n");
    assert_converts("b\na\n", &long_names, TA_FORMAT_CRAY, "1\n0\n");
    assert_refused("b.y\na.x\n", &long_names, "b.y is not one of the job's");
    assert_converts("a.x,a.y,10.0.0.1,10.0.0.2", NULL, TA_FORMAT_TASKMAP,
                    "[[0,4,1,1]]\n");
}
END_TEST

START_TEST(keys_from_later_releases_are_ignored)
{
    assert_hosts("{\"format\": \"topoaware-placement\", \"version\": 1, "
                 "\"new\": {}, \"nodes\": [\"a\"], \"node_of\": [0.0]}",
                 NULL, "a\n");
    assert_hosts("{\"version\": 1, \"map\": [[0, 3, 1, 1]], \"new\": 0}",
                 &three_nodes, "n1\nn2\nn3\n");
}
END_TEST

#define DOCUMENT "{\"format\":\"topoaware-placement\",\"version\":"

START_TEST(bad_files_get_their_line_and_cause)
{
    static const char *const cases[][2] = {
        {"", "f: it places no ranks"},
        {"[]", "f: it places no ranks"},
        {"n1\nn$2\n", "f:2: 'n$2' is not a host name"},
        {"n1 4\n", "f:1: '4' is a number"},
        {"n1 np=4\n", "f:1: 'np' is no option of a host"},
        {"n1:2:mlx5_0\n", "write HOST or HOST:N"},
        {"+e\n", "f:1: '+e' names no certain node"},
        {"n1*0\n", "f:1: '0' is not a count"},
        {"n1 slots=x\n", "f:1: 'x' is not a count"},
        {"n1\nn2\nn9\n", "f:3: n9 is not one of the job's nodes"},
        {"n1\nn2\n", "f: the job's node n3 has no rank"},
        {"0,1\n1\n", "f:2: rank 1 comes twice"},
        {"0,1,3\n", "f: rank 2 of 0 to 3 is missing"},
        {"0,2-1\n", "f:1: '2-1' is neither"},
        {"0,1\n", "f: 2 ranks are too few for 3 nodes"},
        {"rank 0=n1\nrank 0=n2\n", "f:2: rank 0 comes twice"},
        {"rank 1=n1 slot=0\n", "f: rank 0 of 0 to 1 is missing"},
        {"rank 0= slot=0\n", "f:1: expected 'rank N=HOST"},
        {"rank 0=+n3\n", "f:1: it uses node 3, but the job's are 0 to 2"},
        {"[[0,3,1]]", "f: block 1 of the task map: expected"},
        {"[[0,3,1,1],[0,0,1,9]]", "f: block 2 of the task map: expected"},
        {"[[1,3,1,1]]", "it uses node 3"},
        {"[[0,3,1,1]", "f:1: bad JSON"},
        {"{\"version\":2,\"map\":[]}", "version is not 1"},
        {"{}", "neither a task map nor a placement"},
        {DOCUMENT "2}", "version 2"},
        {DOCUMENT "1,\"nodes\":[\"n1\",\"n1\"]}", "nodes has n1 twice"},
        {DOCUMENT "1,\"nodes\":[\"n1\"],\"node_of\":[1]}", "node_of[0] is not"},
    };

    for (size_t i = 0; i < TA_COUNT(cases); i++)
        assert_refused(cases[i][0], &three_nodes, cases[i][1]);
    assert_refused("0,1", NULL, "--nodes");
    assert_refused("[[0,1,1,1]]", NULL, "--nodes");
    assert_refused(DOCUMENT "1,\"nodes\":[\"a\",\"b\"],\"node_of\":[1]}", NULL,
                   "node a has no rank");
}
END_TEST

START_TEST(only_a_stated_job_binds_the_file)
{
    struct ta_job job = {"a,b", "1", false};

    assert_refused("b\nb\na\n", &job, "puts 2 ranks on b, where the job has 1");
    job.assumed = true;
    assert_converts("b\nb\na\n", &job, TA_FORMAT_CRAY, "2\n0,1\n");
    assert_hosts("c\n", &job, "c\n");
}
END_TEST

START_TEST(the_limit_on_ranks_is_exact)
{
    static const char *const texts[] = {
        "n1*4194305", "0,4194304", "rank 18446744073709551615=n1",
        "[[0,1,4194305,1]]", "[[0,1,65536,9223372036854775807]]"};
    struct ta_placement *most = parse("n1*4194304", NULL);

    ck_assert_uint_eq(most->ranks, TA_MAX_RANKS);
    ta_placement_destroy(most);
    for (size_t i = 0; i < TA_COUNT(texts); i++) {
        assert_refused(texts[i], &three_nodes, "limit");
        ck_assert_int_eq(err.code, TA_ELIMIT);
    }
    ck_assert_ptr_null(ta_placement_block("a,b", "4194304,1", 0, &err));
    ck_assert_int_eq(err.code, TA_ELIMIT);
}
END_TEST

START_TEST(block_order_spreads_ranks_evenly)
{
    struct ta_placement *block = ta_placement_block("n[1-3]", NULL, 7, &err);

    assert_written(block, TA_FORMAT_CRAY, "0,1,2\n3,4\n5,6\n");
    assert_written(block, TA_FORMAT_TASKMAP, "[[0,1,3,1],[1,2,2,1]]\n");
    ta_placement_destroy(block);
    ck_assert_ptr_null(ta_placement_block("a,b,a", "1", 0, &err));
    ck_assert_str_eq(err.message, "the list of nodes has a twice");
}
END_TEST

static void check_round_trips(const struct ta_placement *placement,
                              const struct ta_job *job)
{
    for (enum ta_placement_format format = 0; format <= TA_FORMAT_JSON;
         format++) {
        struct ta_buffer text = {0};

        ck_assert_int_eq(ta_placement_write(placement, format, &text, NULL), 0);
        struct ta_placement *again = parse(text.data, job);

        ck_assert_msg(again, "%s", err.message);
        ck_assert_uint_eq(again->ranks, placement->ranks);
        ck_assert_mem_eq(again->node_of, placement->node_of,
                         placement->ranks * sizeof(*placement->node_of));
        ta_placement_destroy(again);
        ta_buffer_clear(&text);
    }
}

START_TEST(any_placement_survives_every_format)
{
    struct ta_random random = {1};

    for (int trial = 0; trial < 300; trial++) {
        uint32_t nodes = 1 + ta_random_below(&random, 6);
        uint32_t counts[6];
        struct ta_buffer tasks = {0};
        char list[32];

        for (uint32_t n = 0; n < nodes; n++)
            counts[n] = 1 + ta_random_below(&random, 4);
        ta_counts_write(counts, nodes, &tasks);
        snprintf(list, sizeof(list), "n[1-%u]", nodes);
        struct ta_job job = {list, tasks.data, false};
        struct ta_placement *placement =
            ta_placement_block(list, tasks.data, 0, NULL);

        /* Shuffling only a part leaves runs for the task map to find. */
        ta_random_shuffle(&random, placement->node_of,
                          ta_random_below(&random, placement->ranks + 1));
        check_round_trips(placement, &job);
        ta_placement_destroy(placement);
        ta_buffer_clear(&tasks);
    }
}
END_TEST

TEST_CASE(formats, each_format_converts_to_each_other,
          indexes_follow_the_list_as_given, a_repeated_host_is_one_node,
          a_rank_order_is_cut_at_the_jobs_counts,
          hostfiles_are_read_as_people_save_them,
          a_host_with_a_domain_is_the_jobs_node,
          keys_from_later_releases_are_ignored,
          bad_files_get_their_line_and_cause, only_a_stated_job_binds_the_file,
          the_limit_on_ranks_is_exact, block_order_spreads_ranks_evenly,
          any_placement_survives_every_format)
