#include "lib/mapping/pmi/bands.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/base/random.h"
#include "lib/mapping/pmi/leaving.h"
#include "lib/mapping/pmi/weave.h"

#define MAX_STRIDES 5
#define LEAST_STRIDE_PART 0.005 /* of the traffic */
/* A weave is first tried on this many ranks, or one band, and this many arcs.
 */
#define TRIAL_RANKS 16384
#define TRIAL_ARCS 8192
#define TRIAL_WORK 2e8 /* ranks and arcs, of all trials */
/* A weave with this many times too many triples could cover too few ranks. */
#define MAX_EXCESS 8
#define SHORTEST_TRIPLE_BYTES 8
/* The mixes that promise most are laid out whole and measured: as many as this,
 * or as have so many arcs in all. */
#define FINALISTS 40
#define FINAL_ARCS 1e7
/* What 1% of the busiest node's traffic is worth, in 1% of all that leaves
 * nodes. */
#define BUSIEST_WEIGHT 0.15
#define MANY_PASSES 12
#define MAX_GIVEN 8

struct trial {
    struct ta_weave weave;
    double bytes; /* of its map, if it covered all ranks */
    double kept;  /* the part of the traffic that stays inside nodes */
    size_t outer; /* the trial of the same weave without its innermost level */
    unsigned strides; /* a further level may take those from this one on */
    bool exact;       /* each chunk divides its stride */
};

/* The fine weave takes as many nodes as the budget allows, and the coarse one
 * the rest. Without a coarse one, the rest lack the innermost level. */
struct mix {
    const struct trial *fine;
    const struct trial *coarse;
    double kept;
};

struct ta_bands {
    struct ta_run *run;
    const struct ta_graph *graph;
    uint32_t nodes;
    uint32_t usual; /* count of ranks on a node */
    uint32_t stride[MAX_STRIDES];
    unsigned strides;
    struct trial *trial; /* the first is block order */
    size_t trials;
    size_t trial_capacity;
    double work;
    uint32_t *scratch;
    int32_t *excess; /* of each node; all 0 between uses */
    uint32_t *order;
    double *leaving;         /* each node's traffic with others */
    double most_leaving;     /* what no node may exceed */
    double given[MAX_GIVEN]; /* the cost of each placement so far */
    unsigned givens;
};

static int descending(const void *a, const void *b)
{
    uint32_t x = *(const uint32_t *)a;
    uint32_t y = *(const uint32_t *)b;

    return (x < y) - (x > y);
}

/* The distances between ranks that carry most. Diagonals and wrapped edges lie
 * near a grid's stride, and its next stride is at least twice as long. */
static int find_strides(struct ta_bands *bands, struct ta_error *err)
{
    const struct ta_graph *graph = bands->graph;
    uint32_t ranks = graph->vertices;
    double *weight = ta_alloc(ranks + 2UL, sizeof(*weight), err);
    double total = 0;

    if (!weight)
        return -1;
    for (uint32_t v = 0; v < ranks; v++) {
        for (size_t e = graph->first[v]; e < graph->first[v + 1]; e++) {
            weight[labs((long)graph->peer[e] - v)] += graph->weight[e];
            total += graph->weight[e];
        }
    }
    while (bands->strides < MAX_STRIDES) {
        uint32_t best = 2;

        for (uint32_t d = best; d < ranks; d++)
            best = weight[d] > weight[best] ? d : best;
        if (weight[best] <= LEAST_STRIDE_PART * total)
            break;
        bands->stride[bands->strides++] = best;
        for (uint32_t d = best - best / 3; d <= best + best / 3 && d < ranks;
             d++)
            weight[d] = 0;
    }
    qsort(bands->stride, bands->strides, sizeof(*bands->stride), descending);
    free(weight);
    return 0;
}

/* The part of the first ranks' traffic that stays inside their nodes, from a
 * sample. */
static double kept_part(const struct ta_bands *bands, uint32_t ranks)
{
    const struct ta_graph *graph = bands->graph;
    const uint32_t *order = bands->order;
    uint32_t step = (uint32_t)(graph->first[ranks] / TRIAL_ARCS + 1);
    struct ta_random random = {0};
    double kept = 0;
    double all = 0;

    for (uint32_t from = 0; from + step <= ranks; from += step) {
        uint32_t v = from + ta_random_below(&random, step);

        for (size_t e = graph->first[v]; e < graph->first[v + 1]; e++) {
            uint32_t peer = graph->peer[e];
            float weight = graph->weight[e];

            all += weight;
            kept += weight * (float)(peer < ranks && order[peer] == order[v]);
        }
    }
    return all > 0 ? kept / all : 0;
}

static int try_weave(struct ta_bands *bands, struct trial trial,
                     struct ta_error *err)
{
    uint32_t width = ta_weave_width(&trial.weave);
    uint32_t nodes = (TRIAL_RANKS / bands->usual / width + 1) * width;

    if (ta_grow(&bands->trial, &bands->trial_capacity, bands->trials + 1,
                sizeof(trial), err))
        return -1;
    uint32_t ranks =
        (uint32_t)(ta_weave_lay(&trial.weave, bands->run->slots, 0,
                                nodes < bands->nodes ? nodes : bands->nodes,
                                bands->scratch, bands->order) -
                   bands->order);

    trial.bytes = (double)ta_pmi_map_length(bands->order, ranks) *
                  bands->graph->vertices / ranks;
    trial.kept = kept_part(bands, ranks);
    bands->trial[bands->trials++] = trial;
    bands->work += ranks + TRIAL_ARCS;
    return 0;
}

/* Is it a node's share over a count of passes, rounded either way, or down to
 * whole rows of a shorter stride? A very long band must come out exactly. */
static bool is_useful(const struct ta_bands *bands, unsigned stride,
                      uint32_t share, uint32_t chunk)
{
    uint32_t passes = share / chunk;
    uint32_t longest = share / passes;

    if (passes > MANY_PASSES &&
        (size_t)passes * bands->stride[stride] > TRIAL_RANKS)
        return share % chunk == 0 && bands->stride[stride] % chunk == 0;
    for (unsigned s = stride + 1; s < bands->strides; s++)
        if (chunk == longest - longest % bands->stride[s])
            return true;
    return chunk == longest || chunk * (passes + 1) - share <= passes;
}

/* Try the weaves that add a level of this stride to a trial's: either the exact
 * ones or the others. */
static int try_level(struct ta_bands *bands, size_t outer, unsigned s,
                     bool exact, struct ta_error *err)
{
    struct trial trial = bands->trial[outer];
    struct ta_weave *weave = &trial.weave;
    unsigned level = weave->levels++;
    uint32_t share = level ? weave->chunk[level - 1] : bands->usual;
    bool was_exact = trial.exact;

    trial.outer = outer;
    trial.strides = s + 1;
    trial.exact = exact;
    weave->stride[level] = bands->stride[s];
    for (uint32_t chunk = share > 1 ? (share + 1) / 2 : 0; chunk > 0; chunk--) {
        if (chunk >= bands->stride[s] ||
            exact != (was_exact && bands->stride[s] % chunk == 0) ||
            !is_useful(bands, s, share, chunk))
            continue;
        weave->chunk[level] = chunk;
        if (try_weave(bands, trial, err))
            return -1;
        /* The first level that needs a seam decides for all. */
        struct trial seamed = trial;

        seamed.weave.seam = true;
        if (was_exact && !exact && try_weave(bands, seamed, err))
            return -1;
    }
    return 0;
}

/* Fewer levels come first, in case the work runs out. */
static int try_weaves(struct ta_bands *bands, bool exact, struct ta_error *err)
{
    size_t triples = bands->run->options->within.bytes / SHORTEST_TRIPLE_BYTES;

    for (size_t i = 0; i < bands->trials; i++) {
        if (bands->trial[i].weave.levels == TA_WEAVE_MAX_LEVELS)
            continue;
        for (unsigned s = bands->trial[i].strides;
             s < bands->strides && bands->work < TRIAL_WORK &&
             bands->graph->vertices / bands->stride[s] <=
                 MAX_EXCESS * triples &&
             !ta_run_expired(bands->run);
             s++)
            if (try_level(bands, i, s, exact, err))
                return -1;
    }
    return 0;
}

struct ta_bands *ta_bands_create(struct ta_run *run,
                                 const struct ta_graph *graph,
                                 struct ta_error *err)
{
    uint32_t nodes = run->problem->allocation->nodes;
    struct ta_bands *bands = ta_alloc(1, sizeof(*bands), err);

    if (!bands)
        return NULL;
    *bands = (struct ta_bands){
        .run = run,
        .graph = graph,
        .nodes = nodes,
        .usual = run->slots[(nodes - 1) / 2],
        .scratch = ta_alloc(nodes, TA_WEAVE_MAX_LEVELS * sizeof(uint32_t), err),
        .excess = ta_alloc(nodes, sizeof(*bands->excess), err),
        .leaving = ta_alloc(nodes, sizeof(*bands->leaving), err),
        .order = ta_alloc(graph->vertices, sizeof(*bands->order), err)};
    if (bands->scratch && bands->excess && bands->order && bands->leaving &&
        !find_strides(bands, err) &&
        !try_weave(bands, (struct trial){.exact = true}, err) &&
        !try_weaves(bands, true, err) && !try_weaves(bands, false, err)) {
        bands->most_leaving = ta_leaving_ceiling(run, graph, bands->leaving);
        return bands;
    }
    ta_bands_destroy(bands);
    return NULL;
}

void ta_bands_destroy(struct ta_bands *bands)
{
    if (!bands)
        return;
    free(bands->trial);
    free(bands->scratch);
    free(bands->excess);
    free(bands->leaving);
    free(bands->order);
    free(bands);
}

/* Put a mix among the finalists, which are in order. */
static void enter(struct mix *finalists, struct mix mix)
{
    for (size_t i = 0; i < FINALISTS; i++) {
        struct mix other = finalists[i];

        if (mix.kept == other.kept)
            return;
        if (mix.kept > other.kept) {
            finalists[i] = mix;
            mix = other;
        }
    }
}

/* Traffic is taken to be alike all along the ranks, so a mix keeps the mean of
 * what its weaves keep, by the nodes that each gets. The fine one gets a
 * multiple of `step`, as a part of all nodes. */
static double promise(const struct trial *fine, const struct trial *coarse,
                      double bytes, double step)
{
    if (coarse->bytes >= bytes)
        return 0;
    double part = (bytes - coarse->bytes) / (fine->bytes - coarse->bytes);

    part = floor(part / step) * step;
    return part > 0 ? coarse->kept + part * (fine->kept - coarse->kept) : 0;
}

static void choose(const struct ta_bands *bands, double bytes,
                   struct mix *finalists)
{
    const struct trial *end = bands->trial + bands->trials;

    for (const struct trial *fine = bands->trial + 1; fine < end; fine++) {
        double band = (double)ta_weave_width(&fine->weave) / bands->nodes;
        struct mix best = {fine, NULL, fine->kept};

        if (fine->kept <= finalists[FINALISTS - 1].kept)
            continue;
        if (fine->bytes > bytes)
            best.kept = promise(fine, bands->trial + fine->outer, bytes,
                                1.0 / bands->nodes);
        for (const struct trial *coarse = bands->trial;
             fine->bytes > bytes && coarse < end; coarse++) {
            double kept = promise(fine, coarse, bytes, band);

            if (kept > best.kept && coarse->kept < fine->kept)
                best = (struct mix){fine, coarse, kept};
        }
        if (best.kept > bands->trial->kept)
            enter(finalists, best);
    }
}

/* Pinned ranks go back to their nodes, and others make room. */
static void keep_pins(struct ta_bands *bands)
{
    const struct ta_problem *problem = bands->run->problem;
    uint32_t *order = bands->order;
    uint32_t lacking = 0;

    for (uint32_t r = 0; problem->pinned && r < bands->graph->vertices; r++) {
        if (problem->pinned[r]) {
            bands->excess[order[r]]--;
            order[r] = problem->initial[r];
            bands->excess[order[r]]++;
        }
    }
    for (uint32_t r = 0; problem->pinned && r < bands->graph->vertices; r++) {
        if (problem->pinned[r] || bands->excess[order[r]] <= 0)
            continue;
        while (bands->excess[lacking] >= 0)
            lacking++;
        bands->excess[order[r]]--;
        bands->excess[lacking]++;
        order[r] = lacking;
    }
}

/* With so many nodes for the fine weave. Returns the length of the map. */
static size_t lay(struct ta_bands *bands, const struct mix *mix, uint32_t nodes)
{
    const uint32_t *slots = bands->run->slots;
    struct ta_weave fine = mix->fine->weave;

    fine.first_plain = nodes;
    uint32_t *rest =
        ta_weave_lay(&fine, slots, 0, mix->coarse ? nodes : bands->nodes,
                     bands->scratch, bands->order);

    if (mix->coarse)
        ta_weave_lay(&mix->coarse->weave, slots, nodes, bands->nodes,
                     bands->scratch, rest);
    keep_pins(bands);
    return ta_pmi_map_length(bands->order, bands->graph->vertices);
}

static uint32_t most_fine_nodes(struct ta_bands *bands, const struct mix *mix,
                                size_t bytes)
{
    uint32_t fits = 0;
    uint32_t too_many = bands->nodes;

    if (lay(bands, mix, too_many) <= bytes)
        return too_many;
    while (too_many - fits > 1) {
        uint32_t nodes = fits + (too_many - fits) / 2;

        *(lay(bands, mix, nodes) <= bytes ? &fits : &too_many) = nodes;
    }
    return fits;
}

/* Copy the order if it is new, allowed, and costs less than *least. */
static int keep_best(struct ta_bands *bands, double slack, double *least,
                     uint32_t *node_of, struct ta_error *err)
{
    double busiest = ta_leaving_count(bands->graph, bands->order, bands->nodes,
                                      bands->leaving);
    double all = 0;

    for (uint32_t n = 0; n < bands->nodes; n++)
        all += bands->leaving[n];
    double cost = all * pow(busiest, BUSIEST_WEIGHT);
    bool refused =
        cost >= *least || busiest > (1 + slack) * bands->most_leaving;

    for (unsigned i = 0; i < bands->givens; i++)
        refused |= cost == bands->given[i];
    if (!refused &&
        ta_problem_overloads(bands->run->problem, bands->order, &refused, err))
        return -1;
    if (!refused) {
        *least = cost;
        memcpy(node_of, bands->order,
               bands->graph->vertices * sizeof(*node_of));
    }
    return 0;
}

int ta_bands_next(struct ta_bands *bands, size_t bytes, double slack,
                  uint32_t *node_of, struct ta_error *err)
{
    double arcs = (double)bands->graph->first[bands->graph->vertices];
    struct mix finalists[FINALISTS] = {0};
    double least = INFINITY;

    choose(bands, (double)bytes, finalists);
    for (size_t i = 0;
         i < FINALISTS && finalists[i].fine && !ta_run_expired(bands->run) &&
         (isinf(least) || (double)i * arcs < FINAL_ARCS);
         i++) {
        const struct mix *mix = &finalists[i];
        uint32_t nodes = most_fine_nodes(bands, mix, bytes);
        /* The coarse weave may do better from the end of a band. */
        uint32_t whole = nodes - nodes % ta_weave_width(&mix->fine->weave);

        if (nodes && lay(bands, mix, nodes) <= bytes &&
            keep_best(bands, slack, &least, node_of, err))
            return -1;
        if (mix->coarse && whole && whole < nodes &&
            lay(bands, mix, whole) <= bytes &&
            keep_best(bands, slack, &least, node_of, err))
            return -1;
    }
    if (!isinf(least) && bands->givens < MAX_GIVEN)
        bands->given[bands->givens++] = least;
    return !isinf(least);
}
