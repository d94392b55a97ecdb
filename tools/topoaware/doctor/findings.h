/* findings.h - what the doctor found, as text or JSON. */
#ifndef TA_DOCTOR_FINDINGS_H
#define TA_DOCTOR_FINDINGS_H

#include <stdbool.h>

#include "lib/text/json.h"

enum finding_result {
    FINDING_OK,
    FINDING_WARNING,
    FINDING_FAILURE,
};

/* Text is printed as it is found, because the trial step may be long in the
 * queue. */
struct findings {
    bool as_json;
    bool failed;
    struct ta_json json;
};

struct findings findings_start(bool as_json);

/* remedy may be NULL. */
void findings_add(struct findings *findings, const char *name,
                  enum finding_result result, const char *remedy,
                  const char *format, ...) TA_PRINTF(5, 6);

/* Returns the exit status. */
int findings_finish(struct findings *findings);

#endif
