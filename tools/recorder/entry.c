#include "tools/recorder/entry.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/mpi/linkage.h"
#include "lib/recording/settings.h"

/* MPI_ERR_ARG or MPI_ERR_UNKNOWN or the like: an error in every MPI. */
#define SOME_MPI_ERROR 13

_Thread_local bool ta_entry_guarded;

static void *wrappers; /* the loaded module, or NULL */

struct search {
    size_t skip;
    const char *path;
};

static int take_library(struct dl_phdr_info *library, size_t size, void *data)
{
    struct search *search = data;

    (void)size;
    search->path = library->dlpi_name;
    return search->skip-- == 0;
}

static const char *library_of(const void *address)
{
    Dl_info info;

    return dladdr(address, &info) && info.dli_fname ? info.dli_fname : "";
}

static void *find_next(const char *symbol)
{
    void *found = dlsym(RTLD_NEXT, symbol);

    /* That misses an MPI that came with a module, as Python's does. The first
     * object is the program, whose search would only lead back here. */
    for (size_t index = 1; !found; index++) {
        struct search search = {.skip = index};

        if (!dl_iterate_phdr(take_library, &search))
            break;
        void *library = dlopen(search.path, RTLD_LAZY | RTLD_NOLOAD);

        found = library ? dlsym(library, symbol) : NULL;
        if (found && strcmp(library_of(found), library_of(&wrappers)) == 0)
            found = NULL;
        if (library && !found)
            dlclose(library);
    }
    return found;
}

/* The first rank to get here leaves the reason for `topoaware record`. */
static void refuse(const char *folder, const char *library, const char *reason)
{
    char path[PATH_MAX];

    snprintf(path, sizeof(path), "%s/" TA_REFUSAL_FILE, folder);
    int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);

    if (fd < 0)
        return;
    dprintf(fd, "%s uses %s, %s", program_invocation_short_name, library,
            reason);
    close(fd);
}

static void load_wrappers(void)
{
    const char *folder = getenv(TA_ENV_RECORD_FOLDER);
    const void *init = find_next("PMPI_Init");

    if (!folder || !init)
        return;
    /* Another tool may define PMPI_Init too, but none defines this. */
    const void *mark = find_next("PMPI_Get_library_version");
    const char *library = library_of(mark ? mark : init);
    enum ta_linkage linkage = ta_linkage_of_library(library);
    const char *own = library_of(&wrappers);
    char path[PATH_MAX];

    /* Open MPI 1.10 had the soname of MPICH's ABI. */
    if (!ta_linkage_name(linkage) ||
        (linkage == TA_LINKAGE_MPICH && find_next("ompi_mpi_comm_world"))) {
        refuse(folder, library,
               "which has the ABI of neither Open MPI 3 to 5 nor MPICH");
        return;
    }
    snprintf(path, sizeof(path), "%.*srecorder-%s.so",
             (int)(basename(own) - own), own, ta_linkage_name(linkage));
    /* The wrappers link no MPI: they must see the very one that is loaded. */
    dlopen(library, RTLD_LAZY | RTLD_NOLOAD | RTLD_GLOBAL);
    wrappers = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!wrappers) {
        snprintf(path, sizeof(path), "and the recorder for it did not load: %s",
                 dlerror());
        refuse(folder, library, path);
    }
}

ta_function ta_entry_resolve(struct ta_entry *entry)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    int saved_errno = errno;
    ta_function real = (ta_function)find_next(entry->symbol);

    if (real)
        pthread_once(&once, load_wrappers);
    if (real && wrappers)
        entry->wrapper = (ta_function)dlsym(wrappers, entry->wrapper_symbol);
    entry->real = real;
    dlerror();
    errno = saved_errno;
    return real;
}

int ta_entry_absent(const struct ta_entry *entry)
{
    dprintf(STDERR_FILENO, "topoaware: %s called %s, which its MPI lacks\n",
            program_invocation_short_name, entry->symbol);
    return SOME_MPI_ERROR;
}
