/* The join tree of a sparse graph. Two clusters with any unlinked pair between
 * them are at cost 0, so most merges are ties, which the paper leaves open. We
 * give them to the highest mean weight. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/mapping/papers/join.h"

/* The edges from one cluster to another, which may since have been merged. */
struct bundle {
    uint32_t peer;
    uint32_t edges;
    float lightest;
    double weight;
};

struct cluster {
    struct bundle *bundles;
    size_t count;
    size_t capacity;
    uint32_t size;
    uint32_t parent;
    uint32_t
        slot; /* one more than its bundle's index in the list being tidied */
};

static uint32_t find_root(struct cluster *clusters, uint32_t c)
{
    while (clusters[c].parent != c)
        c = clusters[c].parent = clusters[clusters[c].parent].parent;
    return c;
}

/* Leave one bundle for each neighbouring cluster. */
static void tidy(struct cluster *clusters, uint32_t c)
{
    struct bundle *bundles = clusters[c].bundles;
    uint32_t kept = 0;

    for (size_t i = 0; i < clusters[c].count; i++) {
        struct bundle next = bundles[i];

        next.peer = find_root(clusters, next.peer);
        if (next.peer == c)
            continue;
        if (!clusters[next.peer].slot) {
            bundles[kept] = next;
            clusters[next.peer].slot = ++kept;
            continue;
        }
        struct bundle *sum = &bundles[clusters[next.peer].slot - 1];

        sum->edges += next.edges;
        sum->lightest = fminf(sum->lightest, next.lightest);
        sum->weight += next.weight;
    }
    clusters[c].count = kept;
    for (uint32_t i = 0; i < kept; i++)
        clusters[bundles[i].peer].slot = 0;
}

static uint32_t nearest(void *context, uint32_t c, uint32_t favourite)
{
    struct cluster *clusters = context;
    uint32_t best = TA_NO_CLUSTER;
    double best_lightest = -1;
    double best_mean = -1;

    tidy(clusters, c);
    for (size_t i = 0; i < clusters[c].count; i++) {
        const struct bundle *bundle = &clusters[c].bundles[i];
        double pairs = (double)clusters[c].size * clusters[bundle->peer].size;
        double lightest = bundle->edges == pairs ? bundle->lightest : 0;
        double mean = bundle->weight / pairs;
        double lead = lightest != best_lightest ? lightest - best_lightest
                                                : mean - best_mean;

        if (lead > 0 || (lead == 0 && best != favourite &&
                         (bundle->peer == favourite || bundle->peer < best))) {
            best = bundle->peer;
            best_lightest = lightest;
            best_mean = mean;
        }
    }
    return best;
}

static int merge(void *context, uint32_t low, uint32_t high,
                 struct ta_error *err)
{
    struct cluster *to = (struct cluster *)context + low;
    struct cluster *from = (struct cluster *)context + high;

    if (ta_grow(&to->bundles, &to->capacity, to->count + from->count,
                sizeof(*to->bundles), err))
        return -1;
    memcpy(to->bundles + to->count, from->bundles,
           from->count * sizeof(*to->bundles));
    to->count += from->count;
    to->size += from->size;
    free(from->bundles);
    *from = (struct cluster){.parent = low};
    return 0;
}

static int start_cluster(struct cluster *cluster, const struct ta_graph *graph,
                         uint32_t v, struct ta_error *err)
{
    size_t first = graph->first[v];
    size_t count = graph->first[v + 1] - first;

    *cluster =
        (struct cluster){.bundles = ta_alloc(count, sizeof(struct bundle), err),
                         .count = count,
                         .capacity = count,
                         .size = 1,
                         .parent = v};
    for (size_t i = 0; cluster->bundles && i < count; i++)
        cluster->bundles[i] =
            (struct bundle){graph->peer[first + i], 1, graph->weight[first + i],
                            graph->weight[first + i]};
    return cluster->bundles ? 0 : -1;
}

int ta_join_order_graph(struct ta_run *run, const struct ta_graph *graph,
                        const bool *starts, uint32_t *order,
                        struct ta_error *err)
{
    struct cluster *clusters =
        ta_alloc(graph->vertices, sizeof(*clusters), err);
    int status = clusters ? 0 : -1;

    (void)starts;
    for (uint32_t v = 0; !status && v < graph->vertices; v++)
        status = start_cluster(&clusters[v], graph, v, err);
    if (!status)
        status = ta_join_order(
            run,
            &(struct ta_clusters){graph->vertices, nearest, merge, clusters},
            order, err);
    for (uint32_t v = 0; clusters && v < graph->vertices; v++)
        free(clusters[v].bundles);
    free(clusters);
    return status;
}
