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

/* Which folder a command is about. Start from all zeros. */
struct profile_place {
    bool site;
    const char *project;
    enum ta_scope scope; /* from profile_enter() */
    bool searched;       /* the project was in the user's search path */
};

#define PROFILE_PROJECT_OPTION(place, help)                                    \
    {                                                                          \
        "project", "FOLDER", (help), .text = &(place)->project                 \
    }

/* Put a project first in this process's search path. Gives an exit status. */
int profile_enter(struct profile_place *place);

/* The option that names the place, for a shell, after a space; or "". */
void profile_put_place(struct ta_buffer *out,
                       const struct profile_place *place);

/* After an addition: say who can now use it, and what it replaced. */
void profile_note_added(const struct profile_place *place, const char *name,
                        const struct ta_replaced *replaced);

int profile_add(int argc, char **argv);
int profile_show(int argc, char **argv);

/* The kind with this name, or TA_KINDS after a message about bad usage. */
enum ta_kind profile_kind(const char *name, size_t size);

/* Print text with its control characters replaced. */
void profile_print_text(const char *text);

/* Put the keys that `list` and `show` share. Unknown values are null. */
void profile_put_about(struct ta_json *json, uint32_t ranks,
                       const struct ta_about *about);

/* The phases, calls and loads of a profile that has ranks. */
void profile_put_phases(struct ta_json *json, const struct ta_profile *profile);
void profile_print_phases(const struct ta_profile *profile);

#endif
