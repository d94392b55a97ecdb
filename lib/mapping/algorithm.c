#include "lib/mapping/algorithm.h"

#include <strings.h>

#include "lib/base/alloc.h"
#include "lib/base/buffer.h"
#include "lib/mapping/papers/papers.h"

static const struct ta_algorithm *const algorithms[] = {
    &ta_algorithm_auto,
    &ta_algorithm_block,
    &ta_algorithm_cyclic,
    &ta_algorithm_random,
    &ta_algorithm_scotch,
    &ta_algorithm_greedy,
    &ta_algorithm_greedy_wh,
    &ta_algorithm_greedy_mc,
    &ta_algorithm_greedy_mmc,
    &ta_algorithm_spectral0,
    &ta_algorithm_spectral1,
    &ta_algorithm_rcm,
    &ta_algorithm_njtree0,
    &ta_algorithm_njtree1,
    &ta_algorithm_setmatch,
    &ta_algorithm_mpipp,
    &ta_algorithm_blocked_node,
    &ta_algorithm_blocked_drawer,
    &ta_algorithm_blocked_supernode,
    &ta_algorithm_random_node,
    &ta_algorithm_random_drawer,
};

const struct ta_algorithm *ta_algorithm_at(size_t index)
{
    return index < TA_COUNT(algorithms) ? algorithms[index] : NULL;
}

const struct ta_algorithm *ta_algorithm_find(const char *name,
                                             struct ta_error *err)
{
    const struct ta_algorithm *algorithm;
    struct ta_buffer known = {0};

    for (size_t i = 0; (algorithm = ta_algorithm_at(i)); i++)
        if (!strcasecmp(name, algorithm->name))
            return algorithm;
    for (size_t i = 0; (algorithm = ta_algorithm_at(i)); i++)
        ta_buffer_printf(&known, "%s%s", i ? ", " : "", algorithm->name);
    if (!ta_buffer_check(&known, err))
        ta_error_set(err, TA_EINPUT, "no algorithm is named '%.60s'; choose %s",
                     name, known.data);
    ta_buffer_clear(&known);
    return NULL;
}
