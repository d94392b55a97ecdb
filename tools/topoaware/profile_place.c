/* --site and --project: the folder that a command changes. */
#include <grp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "lib/text/text.h"
#include "tools/topoaware/profile_commands.h"

#define SEARCH_PATH "TOPOAWARE_PROFILE_PATH"

static bool is_same_folder(const char *a, const char *b)
{
    struct stat one;
    struct stat other;

    return !strcmp(a, b) ||
           (!stat(a, &one) && !stat(b, &other) && one.st_dev == other.st_dev &&
            one.st_ino == other.st_ino);
}

int profile_enter(struct profile_place *place)
{
    const char *old = getenv(SEARCH_PATH);
    struct ta_buffer path = {0};

    place->scope = place->project ? TA_SCOPE_PROJECT
                   : place->site  ? TA_SCOPE_SITE
                                  : TA_SCOPE_USER;
    if (!place->project)
        return CLI_OK;
    if (place->site)
        return cli_usage("choose one of --site and --project");
    if (!*place->project || strchr(place->project, ':'))
        return cli_usage("--project needs a folder whose path has no colon");
    ta_buffer_printf(&path, "%s:%s", place->project, old ? old : "");
    if (path.failed || setenv(SEARCH_PATH, path.data, 1)) {
        ta_buffer_clear(&path);
        return cli_failf("cannot set " SEARCH_PATH);
    }
    for (char *rest = strchr(path.data, ':') + 1, *folder;
         (folder = strsep(&rest, ":"));)
        place->searched |= is_same_folder(folder, place->project);
    ta_buffer_clear(&path);
    return CLI_OK;
}

void profile_put_place(struct ta_buffer *out, const struct profile_place *place)
{
    ta_buffer_puts(out, place->project ? " --project "
                        : place->site  ? " --site"
                                       : "");
    if (place->project)
        ta_text_put_word(out, place->project);
}

static void note_group(const struct profile_place *place, const char *name)
{
    char path[PATH_MAX];
    struct stat folder;

    if (!realpath(place->project, path) || stat(path, &folder))
        return;
    const struct group *group = getgrgid(folder.st_gid);

    if (group)
        cli_note("%s is shared with the group %s", name, group->gr_name);
    else
        cli_note("%s is shared with the group %u", name, folder.st_gid);
    if (!place->searched)
        cli_note("a member's steps find it once " SEARCH_PATH " lists %s",
                 path);
}

void profile_note_added(const struct profile_place *place, const char *name,
                        const struct ta_replaced *replaced)
{
    struct ta_warnings warnings = {0};
    struct ta_buffer option = {0};

    if (place->site)
        ta_store_warn(&warnings);
    cli_warnings(&warnings);
    if (place->project)
        note_group(place, name);
    profile_put_place(&option, place);
    if (replaced->count)
        cli_note("this replaced %s of %s; to undo that, run: topoaware profile "
                 "restore%s %s@%u",
                 replaced->count > 1
                     ? "several profiles (see profile list --all)"
                     : "an earlier profile",
                 name, option.size ? option.data : "", name, replaced->number);
    ta_buffer_clear(&option);
}
