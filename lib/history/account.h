/* account.h - a step's record, told for people and as JSON. */
#ifndef TA_HISTORY_ACCOUNT_H
#define TA_HISTORY_ACCOUNT_H

#include "lib/history/runs.h"
#include "lib/placement/placement.h"
#include "lib/text/json.h"

/* Where the step's ranks ran. NULL with TA_ENOTFOUND if the record has no
 * nodes, as when the plugin never saw the layout. */
struct ta_placement *ta_account_placement(const struct ta_step_record *record,
                                          struct ta_error *err);

/* What would give --profile the step's profile; "" if it had none. */
const char *ta_account_profile(const struct ta_step_record *record);

/* entry names the step. Text from the record cannot steer a terminal, and is
 * quoted for a shell in the command that reproduces the order. */
int ta_account_text(const struct ta_step_entry *entry,
                    const struct ta_step_record *record,
                    const struct ta_past *past, struct ta_buffer *out,
                    struct ta_error *err);

/* Add one object to the open array. */
int ta_account_json(const struct ta_step_entry *entry,
                    const struct ta_step_record *record,
                    const struct ta_past *past, struct ta_json *json,
                    struct ta_error *err);

#endif
