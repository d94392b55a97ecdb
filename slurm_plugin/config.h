/* config.h - the administrator's settings, from the line in plugstack.conf. */
#ifndef TA_PLUGIN_CONFIG_H
#define TA_PLUGIN_CONFIG_H

#include <stdbool.h>

#include "lib/base/error.h"

enum ta_cray_mode {
    TA_CRAY_AUTO, /* for steps under --mpi=cray_shasta */
    TA_CRAY_YES,
    TA_CRAY_NO,
};

struct ta_config {
    const char *socket;
    const char *daemon_user;
    const char *releases; /* of Slurm, whose internals may be relied on */
    double time_limit_s;
    bool hook; /* on option parsing */
    bool long_pmix_map;
    bool advisory;
    bool learn;            /* no user can switch it on if it is off */
    bool bind;             /* ranks to cores by locality */
    const char *hwloc_xml; /* describes this node; NULL to ask hwloc */
    enum ta_cray_mode cray_mpich;
    /* The first setting that was wrong, if any. Steps then keep block. */
    struct ta_error fault;
};

/* The settings point into words, which have the form NAME=VALUE. */
void ta_config_read(struct ta_config *config, int count, char *const *words);

bool ta_config_trusts(const struct ta_config *config, const char *release);

#endif
