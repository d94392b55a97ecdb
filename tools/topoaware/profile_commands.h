/* profile_commands.h - the larger subcommands of `topoaware profile`. */
#ifndef TA_TOOL_PROFILE_COMMANDS_H
#define TA_TOOL_PROFILE_COMMANDS_H

#include "lib/profile/store.h"
#include "tools/common/cli.h"

#define PROFILE_RANKS_OPTION(ranks)                                            \
    {                                                                          \
        "ranks", "N", "the rank count, for a name or a pattern that has many", \
            .count = (ranks), .min = 1, .max = TA_MAX_RANKS                    \
    }

int profile_add(int argc, char **argv);
int profile_show(int argc, char **argv);

/* The kind with this name, or TA_KINDS after a message about bad usage. */
enum ta_kind profile_kind(const char *name, size_t size);

/* Say what was replaced, if anything, and how to get it back. */
void profile_note_replaced(enum ta_scope scope, const char *name,
                           const struct ta_replaced *replaced);

/* Print text with its control characters replaced. */
void profile_print_text(const char *text);

/* Put the keys that `list` and `show` share. Unknown values are null. */
void profile_put_about(struct ta_json *json, uint32_t ranks,
                       const struct ta_about *about);

/* The phases, calls and loads of a profile that has ranks. */
void profile_put_phases(struct ta_json *json, const struct ta_profile *profile);
void profile_print_phases(const struct ta_profile *profile);

#endif
