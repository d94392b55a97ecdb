/* Where the usual launch lines of training jobs get their ranks from. */
#include "lib/application/ranks.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/application/torchrun.h"
#include "lib/base/alloc.h"
#include "lib/base/random.h"
#include "tests/unit/runner.h"

#define WORDS(...) ((char *[]){__VA_ARGS__, NULL})
#define C10D "--nnodes 4 --rdzv_backend c10d --rdzv_endpoint n1:1"
#define BY_NAME "c10d sorts the nodes by name"
#define UNSEEN "not seen to come from"

/* Each runs under bash -c, on four nodes. */
static const struct {
    const char *text;
    const char *outcome; /* or a part of the obstacle */
} scripts[] = {
    {"python train.py --deepspeed ds.json", ""},
    {"# torchrun " C10D "\n./app", ""},
    {"python t.py --node-rank $SLURM_NODEID", "id"},
    {"torchrun " C10D " t.py", "launcher address"},
    {"python -m torch.distributed.run --nnode=4:4 -m --rdzv-b=c10d t --nnodes "
     "1",
     "launcher address"},
    {"N=$SLURM_NNODES; nsys profile /e/bin/torchrun --nnodes $N -r 3 "
     "--no_python --rdzv-backend=c10d t.py",
     "launcher address"},
    {"env PET_RDZV_BACKEND=c10d PET_NNODES=4 torchrun t.py",
     "launcher address"},
    {"apptainer exec i bash -lc 'torchrun " C10D " t.py'", "launcher address"},
    {"torchrun --nnodes 4 --node_rank $SLURM_PROCID t.py", "launcher"},
    {"R=${SLURM_NODEID}\ntorchrun --nnodes 4 --node-rank=$R t.py",
     "launcher id"},
    {"A=(--nnodes 4\n--node_rank $SLURM_NODEID)\ntorchrun ${A[@]} t.py",
     "launcher id"},
    {"accelerate launch --machine_rank $SLURM_PROCID t.py", "launcher"},
    {"topoaware run -- torchrun --nnodes 4 t.py", "launcher"},
    {"topoaware run -- torchrun " C10D " --local-addr a t.py", "launcher"},
    {"A=(" C10D ")\ntopoaware run -- torchrun ${A[@]} t.py", "launcher"},

    {"torchrun --nnodes 4 --node_rank 0 t.py", "alike in all tasks"},
    {"torchrun --nnodes 4 --node_rank $(hostname | tr -d n) t.py", UNSEEN},
    {"deepspeed --hostfile h t.py", UNSEEN},
    {"torchrun --nproc_per_node 8 t.py", "runs alone"},
    {"torchrun " C10D " --standalone t.py", "runs alone"},
    {"torchrun " C10D " --nnodes 2 t.py", "not the step's count"},
    {"torchrun " C10D " --nnodes 1:4 t.py", "not the step's count"},
    {"torchrun --nnodes 4 --rdzv_backend etcd t.py", "neither static nor"},
    {"torchrun " C10D " --nnodes $(wc -l <hosts) t.py", BY_NAME},
    {"torchrun " C10D " --local_addr $(hostname) t.py", BY_NAME},
    {"torchrun " C10D " $(cat more) t.py", BY_NAME},
    {"torchrun --standalone a.py; torchrun " C10D " t.py", BY_NAME},
    {"torchrun " C10D " t.py; f() { torchrun a.py; }", BY_NAME},
    {"A=(" C10D " --node_rank $SLURM_PROCID)\ntorchrun ${A[@]}", BY_NAME},
    {"apptainer exec -e i torchrun " C10D " t.py", BY_NAME},
    {"apptainer exec --cleanenv i sh -c 'torchrun " C10D " t.py'", BY_NAME},
    {"accelerate launch --rdzv_backend c10d t.py", BY_NAME},
};

static void expect(struct ta_rank_source source, const char *outcome,
                   const char *text)
{
    char found[64];

    snprintf(found, sizeof(found), "%s%s%s", source.launcher ? " launcher" : "",
             source.by_address ? " address" : "",
             source.by_node_id ? " id" : "");
    ck_assert_msg(source.obstacle ? *outcome && strstr(source.obstacle, outcome)
                                  : !strcmp(found + (*found != 0), outcome),
                  "%s: %s", text, source.obstacle ? source.obstacle : found);
}

START_TEST(launch_lines_follow_or_say_why_not)
{
    for (size_t i = 0; i < TA_COUNT(scripts); i++) {
        char *text = (char *)scripts[i].text;

        expect(ta_ranks_trace(WORDS("bash", "-c", text), NULL, 4, 4),
               scripts[i].outcome, text);
    }
    expect(ta_ranks_trace(WORDS("accelerate", "launch"), NULL, 4, 8),
           "several tasks", "two on each node");
}
END_TEST

START_TEST(a_list_of_hosts_needs_slurms_own_node_id)
{
    char **indexed =
        WORDS("bash", "-c", "RANK=$SLURM_NODEID; h=${a[$SLURM_NODEID]}");

    ck_assert(ta_ranks_trace(indexed, NULL, 4, 4).indexes_by_node_id);
    ck_assert(
        !ta_ranks_trace(WORDS("bash", "-c", "RANK=$SLURM_NODEID"), NULL, 4, 4)
             .indexes_by_node_id);
}
END_TEST

/* An address that nobody can call is safe only if all nodes meet task 0. */
START_TEST(only_a_rendezvous_of_all_nodes_gets_addresses)
{
    static char *const pool[] = {"--nnodes",
                                 "--nnodes=4",
                                 "4",
                                 "1:4",
                                 "=",
                                 "--rdzv_backend=c10d",
                                 "--rdzv_backend=c10d",
                                 "--standalone",
                                 "-",
                                 "--",
                                 "",
                                 "-r",
                                 "t.py"};
    struct ta_random random = {1};
    unsigned addressed = 0;

    for (unsigned round = 0; round < 5000; round++) {
        char *argv[7] = {"torchrun"};
        struct ta_torchrun torchrun;

        for (uint32_t i = ta_random_below(&random, 6); i; i--)
            argv[i] = pool[ta_random_below(&random, TA_COUNT(pool))];
        if (!ta_ranks_trace(argv, NULL, 4, 4).by_address)
            continue;
        addressed++;
        ck_assert(ta_torchrun_parse(&torchrun, argv, NULL));
        ck_assert(!torchrun.standalone);
        ck_assert_str_eq(torchrun.nnodes.text, "4");
        ck_assert_str_eq(torchrun.backend.text, "c10d");
    }
    ck_assert_uint_gt(addressed, 0);
}
END_TEST

TEST_CASE(ranks, launch_lines_follow_or_say_why_not,
          a_list_of_hosts_needs_slurms_own_node_id,
          only_a_rendezvous_of_all_nodes_gets_addresses)
