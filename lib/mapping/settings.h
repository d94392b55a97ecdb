/* settings.h - the "KEY=VALUE,KEY=VALUE" settings of a named algorithm. */
#ifndef TA_MAPPING_SETTINGS_H
#define TA_MAPPING_SETTINGS_H

#include <stdbool.h>
#include <stddef.h>

#include "lib/mapping/map.h"

struct ta_setting {
    const char *key;
    double *value; /* holds the default */
    double least;
    double most;
    bool whole; /* only integers will do */
};

/* Read options->settings into the values. A key that is not among the
 * settings, or a value out of range, is TA_EINPUT. */
int ta_settings_read(const struct ta_map_options *options,
                     const struct ta_setting *settings, size_t count,
                     struct ta_error *err);

#endif
