/* As torch/distributed/run.py has them, from PyTorch 1.9 to 2.13. */
#include "lib/application/torchrun.h"

#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/base/span.h"

static const struct valued {
    const char *name;
    const char *variable;
    size_t offset;
} valued[] = {
    {"--nnodes", "PET_NNODES", offsetof(struct ta_torchrun, nnodes)},
    {"--rdzv-backend", "PET_RDZV_BACKEND",
     offsetof(struct ta_torchrun, backend)},
    {"--node-rank", "PET_NODE_RANK", offsetof(struct ta_torchrun, node_rank)},
    {"--local-addr", "PET_LOCAL_ADDR",
     offsetof(struct ta_torchrun, local_addr)},
};

static const char *const flags[] = {
    "--standalone", "--module", "--no-python",          "--run-path",
    "--use-env",    "--help",   "--virtual-local-rank",
};

bool ta_torchrun_is(const char *word)
{
    return ta_word_among(basename(word), "torchrun torch.distributed.run "
                                         "torch.distributed.launch");
}

/* Python takes any start of a name that is no other's, and _ for -. */
static bool names(const char *word, const char *name)
{
    size_t size = strcspn(word, "=");

    for (size_t i = 0; i < size; i++)
        if ((word[i] == '_' ? '-' : word[i]) != name[i])
            return false;
    return size > strlen("--");
}

static bool takes_next(char *const *word)
{
    if (!word[1] || !strncmp(word[1], "--", 2) || strchr(*word, '='))
        return false;
    if ((*word)[1] != '-')
        return ta_word_among(*word, "-r -t");
    for (size_t i = 0; i < TA_COUNT(flags); i++)
        if (names(*word, flags[i]))
            return false;
    return true;
}

static struct ta_torchrun_value *value_at(struct ta_torchrun *torchrun,
                                          const struct valued *option)
{
    return (struct ta_torchrun_value *)((char *)torchrun + option->offset);
}

static const char *variable_of(const struct ta_shell *shell, const char *name)
{
    return shell ? ta_shell_variable(shell, name) : getenv(name);
}

static void read_options(struct ta_torchrun *torchrun, char *const *word)
{
    for (; *word && **word == '-' && strcmp(*word, "--") != 0; word++) {
        const char *option = *word;
        const char *equals = strchr(option, '=');

        word += takes_next(word);
        torchrun->standalone |= names(option, "--standalone");
        for (size_t i = 0; i < TA_COUNT(valued); i++)
            if (names(option, valued[i].name))
                *value_at(torchrun, &valued[i]) = (struct ta_torchrun_value){
                    equals ? equals + 1 : *word, word};
    }
    torchrun->unsure = *word && strcmp(*word, TA_UNKNOWN) == 0;
}

bool ta_torchrun_parse(struct ta_torchrun *torchrun, char *const *argv,
                       const struct ta_shell *shell)
{
    const char *standalone = variable_of(shell, "PET_STANDALONE");

    while (*argv && !ta_torchrun_is(*argv))
        argv++;
    if (!*argv)
        return false;
    *torchrun = (struct ta_torchrun){
        .launcher = argv,
        .standalone = standalone && strcmp(standalone, "0") != 0};
    for (size_t i = 0; i < TA_COUNT(valued); i++)
        value_at(torchrun, &valued[i])->text =
            variable_of(shell, valued[i].variable);
    read_options(torchrun, argv + 1);
    return true;
}

enum ta_rendezvous ta_torchrun_rendezvous(const struct ta_torchrun *torchrun)
{
    const char *backend = torchrun->backend.text;

    if (!backend || strcmp(backend, "static") == 0)
        return TA_RENDEZVOUS_STATIC;
    return ta_word_among(backend, "c10d etcd-v2") ? TA_RENDEZVOUS_SORTED
                                                  : TA_RENDEZVOUS_OTHER;
}

uint64_t ta_torchrun_nodes(const struct ta_torchrun *torchrun)
{
    const char *text = torchrun->nnodes.text;
    uint64_t least;
    uint64_t most;

    if (torchrun->standalone || !text)
        return 1;
    const char *colon = strchr(text, ':');

    return ta_span_u64((struct ta_span){text, strcspn(text, ":")}, &least) &&
                   ta_span_u64(ta_span_of(colon ? colon + 1 : text), &most) &&
                   least == most
               ? least
               : 0;
}
