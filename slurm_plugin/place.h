/* place.h - reorder one component of a step, and tell the user in one line. */
#ifndef TA_PLUGIN_PLACE_H
#define TA_PLUGIN_PLACE_H

#include <slurm/slurm.h>

#include "slurm_plugin/choose.h"
#include "slurm_plugin/config.h"

struct ta_step {
    const struct ta_config *config;
    uint32_t job;
    uint32_t id;
    unsigned count;
    struct ta_component components[TA_MAX_GROUPS];
    slurm_step_layout_t *layouts[TA_MAX_GROUPS];
    /* Why no layout may be touched. Its code is TA_OK if they all may. */
    struct ta_error obstacle;
    double waited_s; /* so far: the components share one time limit */
};

void ta_place(struct ta_step *step, unsigned component);

#endif
