/* training.h - auto for a training job whose nodes move whole. */
#ifndef TA_MAPPING_TRAINING_H
#define TA_MAPPING_TRAINING_H

#include "lib/mapping/algorithm.h"

bool ta_training_applies(const struct ta_run *run);

/* It starts from topology order, which is also a candidate, and splits the
 * fewest tensor and expert groups over NVLink domains that nodes of equal
 * counts allow. */
int ta_training_run(struct ta_run *run, struct ta_error *err);

#endif
