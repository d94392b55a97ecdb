#include "lib/mapping/algorithm.h"

#include <strings.h>

#include "lib/base/alloc.h"
#include "lib/base/buffer.h"
#include "lib/mapping/initial/start.h"

#define ROW(name) &ta_algorithm_##name,
static const struct ta_algorithm *const algorithms[] = {TA_ALGORITHMS(ROW)};

const struct ta_algorithm *ta_algorithm_at(size_t index)
{
    for (size_t i = 0; i < TA_COUNT(algorithms); i++)
        if ((algorithms[i] != &ta_algorithm_scotch || ta_start_has_scotch) &&
            index-- == 0)
            return algorithms[i];
    return NULL;
}

const struct ta_algorithm *ta_algorithm_find(const char *name,
                                             struct ta_error *err)
{
    const struct ta_algorithm *algorithm;
    struct ta_buffer known = {0};

    for (size_t i = 0; (algorithm = ta_algorithm_at(i)); i++)
        if (!strcasecmp(name, algorithm->name))
            return algorithm;
    if (!strcasecmp(name, ta_algorithm_scotch.name)) {
        ta_error_set(err, TA_EINPUT,
                     "this installation was built without Scotch, so it lacks "
                     "the algorithm scotch");
        return NULL;
    }
    for (size_t i = 0; (algorithm = ta_algorithm_at(i)); i++)
        ta_buffer_printf(&known, "%s%s", i ? ", " : "", algorithm->name);
    if (!ta_buffer_check(&known, err))
        ta_error_set(err, TA_EINPUT, "no algorithm is named '%.60s'; choose %s",
                     name, known.data);
    ta_buffer_clear(&known);
    return NULL;
}
