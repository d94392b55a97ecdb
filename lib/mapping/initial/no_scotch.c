/* What stands for scotch.c in a build without Scotch. */
#include "lib/mapping/initial/start.h"

const bool ta_start_has_scotch = false;

/* One more try of our own bipartitioning keeps the search as wide. */
int ta_start_scotch(const struct ta_start *start, uint32_t *node_of,
                    struct ta_error *err)
{
    return ta_start_bipartition(start, node_of, err);
}
