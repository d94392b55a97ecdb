#include "tools/recorder/entry.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/base/error.h"
#include "lib/mpi/linkage.h"
#include "lib/record/settings.h"
#include "tools/recorder/image.h"

_Thread_local bool ta_entry_guarded;
bool ta_entry_complete;

/* One MPI library, and the wrappers for it. */
struct attachment {
    enum ta_linkage linkage;
    struct ta_image program;
    struct ta_image library;
    char wrappers_path[PATH_MAX];
    struct ta_entry *entries;
    size_t entry_count;
    struct ta_error err;
};

static bool image_defines(const void *image, const char *symbol)
{
    return ta_image_find(image, symbol) != NULL;
}

static bool is_preloaded(const struct ta_image *image)
{
    const char *preloaded = getenv("LD_PRELOAD");

    return preloaded && strstr(preloaded, basename(image->path));
}

/* Stop at the first library of a known ABI. */
static int find_library(const struct ta_image *image, void *context)
{
    struct attachment *attachment = context;

    if (!attachment->program.path) {
        attachment->program = *image;
        return 0;
    }
    enum ta_linkage linkage = ta_linkage_of_library(image_defines, image);

    /* Tools such as Darshan define PMPI_Init too. */
    if (linkage == TA_LINKAGE_NONE ||
        (linkage == TA_LINKAGE_OTHER_MPI && is_preloaded(image)))
        return 0;
    attachment->linkage = linkage;
    attachment->library = *image;
    return ta_linkage_name(linkage) != NULL;
}

/* The mark is in the library, so one that is unloaded and loaded again has
 * lost it. */
static bool is_redirected(const struct attachment *attachment)
{
    const struct ta_image *library = &attachment->library;
    uintptr_t init =
        library->base + ta_image_find(library, "PMPI_Init")->st_value;

    for (size_t i = 0; i < attachment->entry_count; i++)
        if ((uintptr_t)attachment->entries[i].wrapper == init)
            return true;
    return false;
}

static int by_symbol(const void *a, const void *b)
{
    return strcmp(((const struct ta_entry *)a)->symbol,
                  ((const struct ta_entry *)b)->symbol);
}

static int load_wrappers(struct attachment *attachment)
{
    Dl_info own;

    /* They refer to this library, which preload.c has kept out of sight. */
    if (!dladdr(&ta_entry_complete, &own) ||
        !dlopen(own.dli_fname, RTLD_NOW | RTLD_NOLOAD | RTLD_GLOBAL))
        return TA_FAIL(&attachment->err, TA_ESYSTEM, "it cannot find itself");
    snprintf(attachment->wrappers_path, PATH_MAX, "%.*srecorder-%s.so",
             (int)(basename(own.dli_fname) - own.dli_fname), own.dli_fname,
             ta_linkage_name(attachment->linkage));
    void *wrappers = dlopen(attachment->wrappers_path, RTLD_NOW | RTLD_LOCAL);
    const size_t *count = wrappers ? dlsym(wrappers, "ta_entry_count") : NULL;

    if (!count)
        return TA_FAIL(&attachment->err, TA_ESYSTEM, "%s", dlerror());
    attachment->entries = dlsym(wrappers, "ta_entries");
    attachment->entry_count = *count;
    return 0;
}

static int write_word(struct attachment *attachment,
                      const struct ta_image *image, uintptr_t *word,
                      uintptr_t value)
{
    if (ta_image_write(image, word, value))
        return TA_FAIL_SYSTEM(&attachment->err, "cannot redirect calls");
    return 0;
}

/* The wrappers link no MPI, and their references to it are weak. The loader
 * could bind them only if a private MPI were made global, for all to see. */
static int bind_reference(const struct ta_image *wrappers,
                          const struct ta_reference *reference, void *context)
{
    struct attachment *attachment = context;
    const struct ta_image *owner = &attachment->library;
    const char *name = reference->name;
    bool is_data = strncmp(name, "ompi_", strlen("ompi_")) == 0;

    if (!reference->weak ||
        (!is_data && strncmp(name, "PMPI_", strlen("PMPI_")) != 0))
        return 0;
    /* A program has its own copy of the library's data that it names. */
    if (is_data && ta_image_find(&attachment->program, name))
        owner = &attachment->program;
    const ElfW(Sym) *symbol = ta_image_find(owner, name);

    if (!symbol)
        return TA_FAIL(&attachment->err, TA_EUNSUPPORTED, "it needs %s", name);
    return write_word(attachment, wrappers, reference->slot,
                      owner->base + symbol->st_value + reference->addend);
}

static int bind_wrappers(const struct ta_image *image, void *context)
{
    const struct attachment *attachment = context;

    if (strcmp(image->path, attachment->wrappers_path) != 0)
        return 0;
    return ta_image_each_reference(image, bind_reference, context);
}

/* Redirect symbols that are bound from now on: lazy calls, later libraries and
 * dlsym(). A call that the library lacks stays absent. */
static int redirect_symbols(struct attachment *attachment)
{
    const struct ta_image *library = &attachment->library;

    for (size_t i = 0; i < attachment->entry_count; i++) {
        const struct ta_entry *entry = &attachment->entries[i];
        ElfW(Sym) *symbol = ta_image_find(library, entry->symbol);

        *entry->real = NULL;
        if (!symbol)
            continue;
        if (ELF64_ST_TYPE(symbol->st_info) != STT_FUNC)
            return TA_FAIL(&attachment->err, TA_EUNSUPPORTED,
                           "%s is no plain function", entry->symbol);
        /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
        *entry->real = (ta_function)(library->base + symbol->st_value);
        if (write_word(attachment, library, &symbol->st_value,
                       (uintptr_t)entry->wrapper - library->base))
            return -1;
    }
    return 0;
}

/* Redirect those that are bound already, unless to another tool. */
static int redirect_reference(const struct ta_image *image,
                              const struct ta_reference *reference,
                              void *context)
{
    struct attachment *attachment = context;

    if (strncmp(reference->name + (*reference->name == 'P'), "MPI", 3) != 0)
        return 0;
    const struct ta_entry *entry = bsearch(
        &(struct ta_entry){.symbol = reference->name}, attachment->entries,
        attachment->entry_count, sizeof(*entry), by_symbol);

    if (!entry || !*entry->real || *reference->slot != (uintptr_t)*entry->real)
        return 0;
    return write_word(attachment, image, reference->slot,
                      (uintptr_t)entry->wrapper);
}

static int redirect_references(const struct ta_image *image, void *context)
{
    return ta_image_each_reference(image, redirect_reference, context);
}

static int attach(struct attachment *attachment)
{
    if (load_wrappers(attachment))
        return -1;
    if (is_redirected(attachment))
        return 0;
    qsort(attachment->entries, attachment->entry_count,
          sizeof(*attachment->entries), by_symbol);
    ta_entry_complete = !ta_image_each(bind_wrappers, attachment) &&
                        !redirect_symbols(attachment) &&
                        !ta_image_each(redirect_references, attachment);
    return ta_entry_complete ? 0 : -1;
}

/* The first rank to get here leaves the reason for `topoaware record`. */
static void refuse(const char *folder, const struct attachment *attachment,
                   const char *reason)
{
    char path[PATH_MAX];

    /* A run that is only watched must not wait for a stalled home. */
    if (ta_watched_in(folder).watch)
        return;
    snprintf(path, sizeof(path), "%s/" TA_REFUSAL_FILE, folder);
    int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);

    if (fd < 0)
        return;
    dprintf(fd, "%s uses %s, %s%s", program_invocation_short_name,
            attachment->library.path, reason, attachment->err.message);
    close(fd);
}

static int count_loads(struct dl_phdr_info *object, size_t size, void *loads)
{
    (void)size;
    *(unsigned long long *)loads = object->dlpi_adds;
    return 1;
}

static void look_for_mpi(const char *folder)
{
    static struct attachment attachment; /* too large for the caller's stack */
    static unsigned long long seen_loads;
    static bool refused;
    unsigned long long loads = 0;

    dl_iterate_phdr(count_loads, &loads);
    if (loads == seen_loads || refused)
        return;
    seen_loads = loads;
    memset(&attachment, 0, sizeof(attachment));
    ta_image_each(find_library, &attachment);
    if (attachment.linkage == TA_LINKAGE_OTHER_MPI) {
        refuse(folder, &attachment,
               "which has the ABI of neither Open MPI 3 to 5 nor MPICH");
    } else if (attachment.linkage != TA_LINKAGE_NONE && attach(&attachment)) {
        refuse(folder, &attachment, "and the recorder for it did not load: ");
        refused = true;
    }
}

/* It is a constructor because a program that was built with -pg has its own
 * __gmon_start__. */
__attribute__((constructor)) static void notice_load(void)
{
    static atomic_flag busy = ATOMIC_FLAG_INIT;
    const char *folder = getenv(TA_ENV_RECORD_FOLDER);
    int saved_errno = errno;

    if (!folder || atomic_flag_test_and_set(&busy))
        return;
    look_for_mpi(folder);
    atomic_flag_clear(&busy);
    errno = saved_errno;
}

/* The _init function of every shared library calls __gmon_start__, if anybody
 * defines it. That is after the loader has bound the new libraries and before
 * their constructors run, both at the start and in dlopen(). A wrapper around
 * dlopen() would not do: it would hide the caller, whose RUNPATH counts. */
TA_EXPORT void ta_entry_library_starts(void) __asm__("__gmon_start__");

void ta_entry_library_starts(void)
{
    notice_load();
}
