#include <string.h>

#include "lib/history/account.h"
#include "tests/unit/runner.h"

static struct ta_step_record reordered(void)
{
    static const uint32_t counts[] = {3, 2};
    static const uint32_t node_of[] = {0, 1, 1, 0, 0};
    static const uint32_t pins[] = {0};
    static const char *const argv[] = {"./app", "it's", "\033[2J"};

    return (struct ta_step_record){
        .request = {.nodes = "n[1-2]",
                    .counts = {counts, 2},
                    .argv = {argv, 3},
                    .profile = "runs/$(a b).mtx",
                    .pmi = "pmi2",
                    .pmi_renumbers = true,
                    .pmi_bytes = 400},
        .answer = {.refusal = "",
                   .node_of = {node_of, 5},
                   .before = {.hop_bytes = 1000},
                   .after = {.hop_bytes = 590},
                   .profile = "$(a b).mtx",
                   .profile_why = "named for this step",
                   .algorithm = "auto",
                   .objective = "hops",
                   .effort = "normal",
                   .pins = {pins, 1},
                   .machine = "slurm",
                   .fitted = true},
        .verdict = {.applied = true, .reason = ""}};
}

static void check_says(const struct ta_step_record *record, const char *part)
{
    struct ta_buffer text = {0};

    ck_assert(!ta_account_text(&(struct ta_step_entry){.job = 7, .step = 1},
                               record, &(struct ta_past){0}, &text, NULL));
    ck_assert_msg(strstr(text.data, part), "%s", text.data);
    ta_buffer_clear(&text);
}

START_TEST(an_applied_order_is_listed_and_can_be_reproduced)
{
    struct ta_step_record record = reordered();

    check_says(&record, "1 kB -> 590 B (-41%)");
    check_says(&record, "n1           0,3-4\n    n2           1-2\n");
    check_says(&record, "topoaware map --profile 'runs/$(a b).mtx' --machine "
                        "slurm --nodes 'n[1-2]' --tasks-per-node '3,2' "
                        "--objective hops --move ranks --pin 0 "
                        "--pmi pmi2 --pmi-bytes 400\n");
    check_says(&record, "./app 'it'\\''s' $'\\033[2J'\n");
}
END_TEST

START_TEST(a_refused_order_shows_block_and_the_reason)
{
    struct ta_step_record record = reordered();

    record.verdict = (struct ta_verdict){.reason = "nothing to gain"};
    check_says(&record,
               "kept in block order\n  Because        nothing to gain");
    check_says(&record, "n1           0-2\n    n2           3-4\n");
    record.request.nodes = "";
    record.answer.cause = TA_CAUSE_REQUEST;
    check_says(&record, "nothing to gain");
}
END_TEST

TEST_CASE(explain, an_applied_order_is_listed_and_can_be_reproduced,
          a_refused_order_shows_block_and_the_reason)
