/* choice.h - which of several registered profiles a step or a name means. */
#ifndef TA_PROFILE_CHOICE_H
#define TA_PROFILE_CHOICE_H

#include "lib/profile/store.h"

/* The best that spec holds for ranks, which may be 0, and for command, which
 * may be NULL; of equals, the newest, with a warning. If none has those ranks,
 * it gives another. It fails with TA_ENOTFOUND if there is no such name, and
 * with TA_EINPUT if several programs fit the ranks and command is none. */
int ta_choose_by_name(const char *spec, uint32_t ranks,
                      const struct ta_command *command,
                      struct ta_store_entry *entry,
                      struct ta_warnings *warnings, struct ta_error *err);

/* The profile for command's application, arguments and ranks. One from a run
 * that failed does not count. None is TA_ENOTFOUND, with the reason; equals
 * under several names are TA_EINPUT. */
int ta_choose_by_command(const struct ta_command *command, uint32_t ranks,
                         struct ta_store_entry *entry, struct ta_error *err);

/* Was the profile recorded with other arguments than command has? */
bool ta_arguments_differ(const struct ta_about *recorded,
                         const struct ta_command *command);

#endif
