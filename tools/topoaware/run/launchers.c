#include "tools/topoaware/run/launchers.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "lib/base/alloc.h"
#include "lib/mpi/linkage.h"

#define ROW(name) &launcher_##name,
static const struct launcher *const launchers[] = {LAUNCHERS(ROW)};

const struct launcher *launcher_find(const char *name, char folder[PATH_MAX])
{
    char found[PATH_MAX];
    char path[PATH_MAX];

    if (ta_linkage_find_program(name, found, NULL) || !realpath(found, path))
        return NULL;
    snprintf(folder, PATH_MAX, "%.*s", (int)(strrchr(path, '/') - path), path);
    for (size_t i = 0; i < TA_COUNT(launchers); i++)
        if (launchers[i]->is_at(path, folder))
            return launchers[i];
    return NULL;
}

void launcher_forward(struct launch *launch)
{
    char folder[PATH_MAX];
    const struct launcher *launcher =
        launch->needed.size && !launch->failure.code
            ? launcher_find(launch->words.at, folder)
            : NULL;

    if (launcher)
        launcher->forward(folder, launch);
}

bool launcher_folder_has(const char *folder, const char *program)
{
    char path[PATH_MAX + NAME_MAX];

    snprintf(path, sizeof(path), "%s/%s", folder, program);
    return access(path, X_OK) == 0;
}
