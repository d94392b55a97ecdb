#include "tools/topoaware/launcher.h"

#include <stdbool.h>
#include <stdio.h>
#include <unistd.h>

#include "lib/application/container.h"
#include "lib/mpi/linkage.h"
#include "lib/record/settings.h"

static int check_recorder(const char *program, enum ta_linkage linkage,
                          struct ta_error *err)
{
    char path[PATH_MAX];

    if (linkage == TA_LINKAGE_OTHER_MPI)
        return TA_FAIL(
            err, TA_EUNSUPPORTED,
            "%s links an MPI with the ABI of neither Open MPI 3 to 5 "
            "nor MPICH",
            program);
    snprintf(path, sizeof(path), TA_PKGLIBDIR "/recorder-%s.so",
             ta_linkage_name(linkage));
    if (access(path, R_OK))
        return TA_FAIL(err, TA_EUNSUPPORTED,
                       "%s needs %s: build topoaware --with-%s", program, path,
                       ta_linkage_name(linkage));
    return 0;
}

int launcher_inspect(char **words, char ***script, struct ta_error *err)
{
    const char *static_program = NULL;
    bool first = true;

    *script = NULL;
    if (access(TA_RECORDER_PATH, R_OK))
        return TA_FAIL(err, TA_EUNSUPPORTED,
                       "%s is missing: topoaware was built without MPI",
                       TA_RECORDER_PATH);
    if (ta_container_check_mount(TA_PKGLIBDIR, err))
        return -1;
    for (; *words && !ta_container_of_step(); words++) {
        struct ta_container container;
        enum ta_linkage linkage;
        char path[PATH_MAX];

        /* The host's program of that name is not the one that runs. */
        if (ta_container_parse(*words, words, &container))
            return 0;
        if (ta_linkage_find_program(*words, path, NULL) ||
            ta_linkage_of_program(path, &linkage, NULL))
            continue;
        if (ta_linkage_name(linkage) || linkage == TA_LINKAGE_OTHER_MPI)
            return check_recorder(*words, linkage, err);
        if (first && linkage == TA_LINKAGE_STATIC)
            static_program = *words;
        if (first && linkage == TA_LINKAGE_SCRIPT)
            *script = words;
        first = false;
    }
    if (static_program)
        return TA_FAIL(err, TA_EUNSUPPORTED,
                       "%s is linked statically, and the recorder can only be "
                       "loaded into a program that uses shared libraries",
                       static_program);
    return 0;
}
