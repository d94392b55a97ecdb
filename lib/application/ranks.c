/* A torchrun whose words are known is judged by its options. Arrays, functions
 * and other launchers hide those, and then the lines of text must tell. */
#include "lib/application/ranks.h"

#include <string.h>

#include "lib/application/command.h"
#include "lib/application/container.h"
#include "lib/application/torchrun.h"
#include "lib/base/alloc.h"
#include "lib/base/span.h"

#define MAX_SCRIPTS 16
#define PROCID "SLURM_PROCID"
#define NODEID "SLURM_NODEID"
#define ADVICE "; put 'topoaware run --' before torchrun"

struct trace {
    struct ta_rank_source source;
    uint32_t nodes;
    unsigned scripts;
    struct ta_buffer text; /* of the scripts, and of their expanded commands */
    bool unsure;           /* a launcher's options are hidden */
    bool alone;            /* some torchrun has one node */
    bool joined;           /* and some launcher has more */
    bool shielded;         /* a container takes no variables from its task */
};

/* What the lines say, but for comments. */
struct mentions {
    bool launcher, wrapper, sorted, rank_by_procid, rank_by_node_id, index;
};

static bool has(struct ta_span line, const char *part)
{
    for (size_t size = strlen(part); line.size >= size; line.at++, line.size--)
        if (strncasecmp(line.at, part, size) == 0)
            return true;
    return false;
}

static struct mentions read_lines(const char *text)
{
    struct ta_lines lines = {.rest = ta_span_of(text)};
    struct mentions seen = {0};
    struct ta_span line;

    while (ta_lines_next(&lines, &line)) {
        if (ta_span_starts(line, "#"))
            continue;
        bool of_rank = has(line, "rank");

        seen.launcher |= has(line, "torchrun") ||
                         has(line, "torch.distributed.run") ||
                         has(line, "torch.distributed.launch") ||
                         has(line, "accelerate launch");
        seen.wrapper |= has(line, "topoaware run");
        seen.sorted |= has(line, "backend") && has(line, "c10d");
        seen.rank_by_procid |= of_rank && has(line, PROCID);
        seen.rank_by_node_id |= of_rank && has(line, NODEID);
        seen.index |= has(line, "[" NODEID) || has(line, "[$" NODEID) ||
                      has(line, "[${" NODEID) ||
                      (has(line, "hostnames") && has(line, NODEID));
    }
    return seen;
}

static void obstruct(struct trace *trace, const char *why)
{
    if (!trace->source.obstacle)
        trace->source.obstacle = why;
}

static bool is_wrapped(char *const *words, char *const *launcher)
{
    for (; words < launcher; words++)
        if (!strcmp(basename(*words), "topoaware") && !strcmp(words[1], "run"))
            return true;
    return false;
}

static bool drops_variables(char *const *words)
{
    char *const *word = words;

    for (; *word && !ta_torchrun_is(*word); word++) {
        struct ta_container container;

        if (ta_container_parse(*word, word, &container) &&
            (ta_container_has_flag(&container, "cleanenv", 'e') ||
             ta_container_has_flag(&container, "containall", 'C')))
            return true;
    }
    return ta_container_hides_variables((const char *const *)words,
                                        (size_t)(word - words));
}

static void judge_static(struct trace *trace, const char *node_rank)
{
    if (node_rank && strstr(node_rank, NODEID))
        trace->source.by_node_id = true;
    else if (node_rank && strstr(node_rank, PROCID))
        return;
    else if (node_rank && strpbrk(node_rank, TA_UNKNOWN "$"))
        trace->unsure = true;
    else
        obstruct(trace, "torchrun's --node-rank is alike in all tasks" ADVICE);
}

static void judge_torchrun(struct trace *trace, char *const *words,
                           const struct ta_torchrun *torchrun)
{
    enum ta_rendezvous rendezvous = ta_torchrun_rendezvous(torchrun);
    const char *nnodes = torchrun->nnodes.text;
    uint64_t nodes = ta_torchrun_nodes(torchrun);
    bool counted = !nnodes || !strpbrk(nnodes, TA_UNKNOWN "$");

    trace->alone |= nodes == 1;
    trace->joined |= nodes != 1;
    if (nodes == 1)
        return;
    if (counted && nodes != trace->nodes)
        obstruct(trace, "torchrun's --nnodes is not the step's count of nodes");
    else if (rendezvous == TA_RENDEZVOUS_OTHER)
        obstruct(trace, "torchrun's rendezvous is neither static nor c10d");
    else if (is_wrapped(words, torchrun->launcher))
        return;
    else if (rendezvous == TA_RENDEZVOUS_STATIC)
        judge_static(trace, torchrun->node_rank.text);
    else if (!counted || torchrun->local_addr.text || trace->shielded)
        obstruct(trace, "c10d sorts the nodes by name" ADVICE);
    else
        trace->source.by_address = true;
}

static bool visit(void *context, struct ta_shell shell, char *const *words);

static void walk(struct trace *trace, const struct ta_shell *shell,
                 const char *text, char *const *argv)
{
    if (++trace->scripts > MAX_SCRIPTS)
        return;
    ta_buffer_printf(&trace->text, "%s\n", text);
    if (!ta_shell_walk(*shell, text, argv, visit, trace))
        trace->unsure |= read_lines(text).launcher;
}

/* Whatever wraps it, the first shell or script among the words runs. */
static void enter_script(struct trace *trace, const struct ta_shell *shell,
                         char *const *words)
{
    struct ta_buffer text = {0};
    bool in_shell = false;

    for (char *const *word = words; *word && !text.size; word++) {
        if (in_shell && **word == '-') {
            if ((*word)[1] == '-' || !strchr(*word, 'c') || !word[1])
                continue;
            walk(trace, shell, word[1], word + 2);
            break;
        }
        if ((word == words || in_shell || strstr(*word, ".sh")) &&
            ta_command_read_script(shell, *word, in_shell, &text))
            walk(trace, shell, text.data, word);
        in_shell |= ta_command_is_shell(*word);
    }
    ta_buffer_clear(&text);
}

static bool visit(void *context, struct ta_shell shell, char *const *words)
{
    struct trace *trace = context;
    struct ta_torchrun torchrun;

    if (!*words)
        return true;
    for (char *const *word = words; *word; word++) {
        ta_shell_assign(&shell, strncmp(*word, "PET_", 4) ? "" : *word);
        ta_buffer_printf(&trace->text, "%s%c", *word, word[1] ? ' ' : '\n');
        trace->unsure |= word[1] && !strcmp(basename(*word), "accelerate") &&
                         !strcmp(word[1], "launch");
    }
    trace->unsure |= strcmp(basename(*words), "deepspeed") == 0;
    trace->shielded |= drops_variables(words);
    if (!ta_torchrun_parse(&torchrun, words, &shell))
        enter_script(trace, &shell, words);
    else if (torchrun.unsure)
        trace->unsure = true;
    else
        judge_torchrun(trace, words, &torchrun);
    return true;
}

static void conclude(struct trace *trace, uint32_t tasks)
{
    struct mentions seen = read_lines(trace->text.size ? trace->text.data : "");
    struct ta_rank_source *source = &trace->source;

    source->launcher = trace->joined || trace->alone || trace->unsure;
    source->by_node_id |= seen.rank_by_node_id;
    source->indexes_by_node_id = seen.index;
    if (source->launcher && tasks != trace->nodes)
        obstruct(trace, "the command starts a node's ranks itself, and a node "
                        "has several tasks");
    if (trace->alone && !trace->joined && !trace->unsure)
        obstruct(trace, "each node's torchrun runs alone");
    /* A node that meets no other must keep an address that it can call. */
    if ((source->by_address && (trace->alone || trace->unsure)) ||
        (trace->unsure && seen.sorted && !seen.wrapper))
        obstruct(trace, "c10d sorts the nodes by name" ADVICE);
    if (trace->unsure && !seen.wrapper && !seen.rank_by_procid &&
        !source->by_node_id)
        obstruct(trace, "the launcher's node rank is not seen to come from "
                        "$" PROCID);
}

struct ta_rank_source ta_ranks_trace(char *const *argv, const char *folder,
                                     uint32_t nodes, uint32_t tasks)
{
    struct ta_shell_memory memory = {0};
    struct ta_shell shell = {.memory = &memory,
                             .folder = folder && *folder ? folder : "."};
    struct trace trace = {.nodes = nodes};

    ta_shell_assign(&shell, PROCID "=" TA_UNKNOWN PROCID);
    ta_shell_assign(&shell, NODEID "=" TA_UNKNOWN NODEID);
    ta_shell_assign(&shell, ta_shell_printf(&shell, "SLURM_NNODES=%u", nodes));
    ta_shell_assign(&shell,
                    ta_shell_printf(&shell, "SLURM_STEP_NUM_NODES=%u", nodes));
    ta_shell_assign(&shell, ta_shell_printf(&shell, "SLURM_NTASKS=%u", tasks));
    visit(&trace, shell, argv);
    conclude(&trace, tasks);
    ta_buffer_clear(&trace.text);
    ta_shell_memory_clear(&memory);
    return trace.source;
}
