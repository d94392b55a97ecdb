/* ta_start_scotch(): the one module that calls Scotch. It maps with the default
 * strategy onto the target's decomposition and true distances. */
#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include <scotch.h>

#include "lib/base/alloc.h"
#include "lib/base/buffer.h"
#include "lib/base/clock.h"
#include "lib/mapping/initial/start.h"

/* Scotch sums weight times distance in 32 bits, and overflows silently. */
#define MAX_COST 1e9
/* It keeps a table of domains by domains, numbered as in a binary heap. */
#define MAX_DOMAIN_NUMBER 2048
#define SLACK 0.03
/* Past this, the k-way refinement of its default strategy can run for many
 * minutes, so it gets only recursive bipartitioning. */
#define MAX_ARCS_FOR_DEFAULT 1000000

const bool ta_start_has_scotch = true;

/* Scotch leaves these to the program. Its own versions print, or exit. */
__attribute__((visibility("default"))) void
SCOTCH_errorPrint(const char *const format, ...)
{
    (void)format;
}

__attribute__((visibility("default"))) void
SCOTCH_errorPrintW(const char *const format, ...)
{
    (void)format;
}

/* The last of the caller and the thread to let go frees it. */
struct job {
    atomic_int holders;
    SCOTCH_Num vertices;
    SCOTCH_Num *first;
    SCOTCH_Num *peer;
    SCOTCH_Num *weight;
    SCOTCH_Num *part;
    SCOTCH_Num nodes;
    SCOTCH_Num seed;
    struct ta_buffer arch;
    bool mapped;
};

static void let_go(struct job *job)
{
    if (atomic_fetch_sub(&job->holders, 1) > 1)
        return;
    free(job->first);
    free(job->peer);
    free(job->weight);
    free(job->part);
    ta_buffer_clear(&job->arch);
    free(job);
}

/* Give each node its number in the heap of domains. False if one is too deep.
 */
static bool number_domains(const struct ta_decomposition *deco,
                           uint32_t *number, uint32_t *of_node,
                           uint32_t *largest)
{
    number[0] = 1;
    for (uint32_t d = 0; d < deco->domains; d++) {
        const struct ta_domain *domain = &deco->domain[d];

        if (number[d] >= MAX_DOMAIN_NUMBER)
            return false;
        *largest = number[d] > *largest ? number[d] : *largest;
        if (domain->half) {
            number[domain->half] = 2 * number[d];
            number[domain->half + 1] = 2 * number[d] + 1;
        } else {
            of_node[domain->first] = number[d];
        }
    }
    return true;
}

/* Write Scotch's description of the target, and return its longest distance. A
 * large target is given as equal nodes, which Scotch fills in order; with
 * weights it would shuffle them. */
static int describe(const struct ta_target *target, struct ta_buffer *arch)
{
    uint32_t number[MAX_DOMAIN_NUMBER] = {0};
    uint32_t of_node[MAX_DOMAIN_NUMBER / 2] = {0};
    uint32_t largest = 0;
    int longest = 1;

    if (target->deco.domains >= MAX_DOMAIN_NUMBER ||
        !number_domains(&target->deco, number, of_node, &largest)) {
        ta_buffer_printf(arch, "cmplt %u\n", target->nodes);
        return longest;
    }
    ta_buffer_printf(arch, "deco 0\n%u %u\n", target->nodes, largest);
    for (uint32_t n = 0; n < target->nodes; n++)
        ta_buffer_printf(arch, "%u %u %u\n", n, target->slots[n], of_node[n]);
    for (uint32_t a = 1; a < target->nodes; a++) {
        for (uint32_t b = 0; b < a; b++) {
            int hops = (ta_target_distance(target, a, b) + target->hop / 2) /
                       target->hop;

            longest = hops > longest ? hops : longest;
            ta_buffer_printf(arch, "%d\n", hops > 0 ? hops : 1);
        }
    }
    return longest;
}

static int copy_graph(struct job *job, const struct ta_graph *graph,
                      int longest, struct ta_error *err)
{
    size_t arcs = graph->first[graph->vertices];
    double total = 0;

    job->vertices = (SCOTCH_Num)graph->vertices;
    job->first = ta_alloc((size_t)graph->vertices + 1, sizeof(SCOTCH_Num), err);
    job->peer = ta_alloc(arcs, sizeof(SCOTCH_Num), err);
    job->weight = ta_alloc(arcs, sizeof(SCOTCH_Num), err);
    job->part = ta_alloc(graph->vertices, sizeof(SCOTCH_Num), err);
    if (!job->first || !job->peer || !job->weight || !job->part)
        return -1;
    for (size_t e = 0; e < arcs; e++)
        total += graph->weight[e];
    for (uint32_t v = 0; v <= graph->vertices; v++)
        job->first[v] = (SCOTCH_Num)graph->first[v];
    /* The margin is for the factors that Scotch's cuts put on distances. */
    double scale = MAX_COST / 4 / longest / total;

    for (size_t e = 0; e < arcs; e++) {
        job->peer[e] = (SCOTCH_Num)graph->peer[e];
        job->weight[e] = (SCOTCH_Num)fmax(1, graph->weight[e] * scale);
    }
    return 0;
}

static bool map_graph(struct job *job, SCOTCH_Graph *graph, SCOTCH_Arch *arch)
{
    SCOTCH_Num flags = job->first[job->vertices] > MAX_ARCS_FOR_DEFAULT
                           ? SCOTCH_STRATRECURSIVE
                           : SCOTCH_STRATDEFAULT;
    SCOTCH_Strat strategy;

    SCOTCH_stratInit(&strategy);
    bool mapped =
        !SCOTCH_stratGraphMapBuild(&strategy, flags, job->nodes, SLACK) &&
        !SCOTCH_graphMap(graph, arch, &strategy, job->part);

    SCOTCH_stratExit(&strategy);
    return mapped;
}

#if SCOTCH_VERSION >= 7
/* Only a context with its own generator and one thread gives a repeatable
 * answer beside other calls. */
static bool map_seeded(struct job *job, SCOTCH_Graph *graph, SCOTCH_Arch *arch)
{
    SCOTCH_Context context;
    SCOTCH_Graph bound;

    SCOTCH_contextInit(&context);
    SCOTCH_graphInit(&bound);
    bool ready = !SCOTCH_contextRandomClone(&context) &&
                 !SCOTCH_contextThreadSpawn(&context, 1, NULL);

    if (ready)
        SCOTCH_contextRandomSeed(&context, job->seed);
    bool mapped = ready && !SCOTCH_contextBindGraph(&context, graph, &bound) &&
                  map_graph(job, &bound, arch);

    SCOTCH_graphExit(&bound);
    SCOTCH_contextExit(&context);
    return mapped;
}
#else
/* Scotch 6 has one generator and one parser for the whole process, so our calls
 * take turns. */
static bool map_seeded(struct job *job, SCOTCH_Graph *graph, SCOTCH_Arch *arch)
{
    static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;

    pthread_mutex_lock(&turn);
    SCOTCH_randomSeed(job->seed);
    SCOTCH_randomReset();
    bool mapped = map_graph(job, graph, arch);

    pthread_mutex_unlock(&turn);
    return mapped;
}
#endif

static void run_job(struct job *job)
{
    FILE *text = fmemopen(job->arch.data, job->arch.size, "r");
    SCOTCH_Graph graph;
    SCOTCH_Arch arch;

    SCOTCH_graphInit(&graph);
    SCOTCH_archInit(&arch);
    job->mapped = text && !SCOTCH_archLoad(&arch, text) &&
                  !SCOTCH_graphBuild(&graph, 0, job->vertices, job->first, NULL,
                                     NULL, NULL, job->first[job->vertices],
                                     job->peer, job->weight) &&
                  !SCOTCH_graphCheck(&graph) && map_seeded(job, &graph, &arch);
    SCOTCH_archExit(&arch);
    SCOTCH_graphExit(&graph);
    if (text)
        fclose(text);
}

static void *run_and_let_go(void *job)
{
    run_job(job);
    let_go(job);
    return NULL;
}

/* Returns 1 if the job ended in time, -1 if it did not start, and 0 if it was
 * left running on a thread, with its own copies of the inputs. */
static int run_until(struct job *job, double deadline_s, struct ta_error *err)
{
    pthread_t thread;

    if (deadline_s == TA_NO_DEADLINE) {
        run_job(job);
        return 1;
    }
    atomic_fetch_add(&job->holders, 1);
    if (pthread_create(&thread, NULL, run_and_let_go, job)) {
        atomic_fetch_sub(&job->holders, 1);
        return TA_FAIL(err, TA_ESYSTEM, "cannot start a thread for Scotch");
    }
    /* Short waits, because this call reads a clock that can be set. */
    while (!ta_clock_passed(deadline_s)) {
        struct timespec until;

        clock_gettime(CLOCK_REALTIME, &until);
        until.tv_nsec += 10000000;
        until.tv_sec += until.tv_nsec / 1000000000;
        until.tv_nsec %= 1000000000;
        if (pthread_timedjoin_np(thread, NULL, &until) == 0)
            return 1;
    }
    pthread_detach(thread);
    return 0;
}

static int read_answer(const struct job *job, uint32_t *node_of,
                       struct ta_error *err)
{
    for (SCOTCH_Num v = 0; v < job->vertices; v++) {
        if (!job->mapped || job->part[v] < 0 || job->part[v] >= job->nodes)
            return TA_FAIL(err, TA_ESYSTEM, "Scotch could not map the graph");
        node_of[v] = (uint32_t)job->part[v];
    }
    return 1;
}

int ta_start_scotch(const struct ta_start *start, uint32_t *node_of,
                    struct ta_error *err)
{
    /* Libraries with 32-bit and 64-bit numbers share one name. */
    if (SCOTCH_numSizeof() != sizeof(SCOTCH_Num))
        return TA_FAIL(err, TA_ESYSTEM,
                       "the Scotch library has %d-byte numbers, but this "
                       "program was built for %zu",
                       SCOTCH_numSizeof(), sizeof(SCOTCH_Num));
    if (ta_clock_passed(start->deadline_s))
        return 0;
    double deadline_s =
        start->abandon_scotch ? start->deadline_s : TA_NO_DEADLINE;
    struct job *job = ta_alloc(1, sizeof(*job), err);
    int status = -1;

    if (!job)
        return -1;
    atomic_init(&job->holders, 1);
    job->nodes = (SCOTCH_Num)start->target->nodes;
    job->seed = (SCOTCH_Num)(1 + start->seed % 1000000007);
    int longest = describe(start->target, &job->arch);

    if (!ta_buffer_check(&job->arch, err) &&
        !copy_graph(job, start->graph, longest, err))
        status = run_until(job, deadline_s, err);
    if (status > 0)
        status = read_answer(job, node_of, err);
    let_go(job);
    return status > 0 && ta_start_balance(start, node_of, err) ? -1 : status;
}
