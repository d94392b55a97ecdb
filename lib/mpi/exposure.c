#include "lib/mpi/exposure.h"

#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/base/buffer.h"
#include "lib/base/file.h"
#include "lib/base/span.h"

#define MAX_FILE_BYTES (64 << 20)
/* MPICH's MPI_MAX_LIBRARY_VERSION_STRING, which is the largest. */
#define VERSION_BYTES 8192

#define VERSION_PREFIX "Open MPI v"
#define FIRST_VERSION 5
/* Of the library that all of Open MPI's programs need: 40 in 4.1, 80 in 5.0. */
#define SONAME_PREFIX "libopen-pal.so."
#define FIRST_SONAME 80
#define HAN_PRIORITY "coll_han_priority"

#define MPICH_PREFIX "MPICH Version:"
#define HYDRA_MARK "HYDRA build details"
#define INTEL_MARK "Intel(R) MPI Library"

/* NULL in a process without MPI. It may be called before MPI_Init. */
int PMPI_Get_library_version(char *version, int *length) __attribute__((weak));

static const char *find(struct ta_span text, const char *part)
{
    return text.size ? memmem(text.at, text.size, part, strlen(part)) : NULL;
}

/* The number that follows the first occurrence of prefix, or 0. */
static uint64_t number_after(struct ta_span text, const char *prefix)
{
    const char *at = find(text, prefix);
    uint64_t number = 0;

    if (!at)
        return 0;
    for (at += strlen(prefix);
         at < text.at + text.size && *at >= '0' && *at <= '9'; at++)
        number = 10 * number + (uint64_t)(*at - '0');
    return number;
}

/* Does the text start with 4.0 or 4.1, as 4.0.2 and 4.1rc1 do? */
static bool is_faulty_mpich(const char *version)
{
    return (!strncmp(version, "4.0", 3) || !strncmp(version, "4.1", 3)) &&
           !isdigit((unsigned char)version[3]);
}

unsigned ta_exposure_of_library(const char *version)
{
    struct ta_span text = ta_span_of(version);

    if (find(text, INTEL_MARK))
        return TA_FAULT_INTEL;
    if (ta_span_starts(text, MPICH_PREFIX)) {
        version += strlen(MPICH_PREFIX);
        return is_faulty_mpich(version + strspn(version, " \t"))
                   ? TA_FAULT_MPICH
                   : 0;
    }
    return number_after(text, VERSION_PREFIX) >= FIRST_VERSION ? TA_FAULT_HAN
                                                               : 0;
}

static bool folder_has(struct ta_span folder, const char *name)
{
    char path[PATH_MAX];

    snprintf(path, sizeof(path), "%.*s/%s", (int)folder.size, folder.at, name);
    return access(path, X_OK) == 0;
}

/* The first folder on PATH that has an MPI's commands, or an empty span. */
static struct ta_span find_mpi(void)
{
    const char *rest = getenv("PATH");

    while (rest && *rest) {
        struct ta_span folder = {rest, strcspn(rest, ":")};

        if (folder.size &&
            (folder_has(folder, "ompi_info") || folder_has(folder, "mpirun") ||
             folder_has(folder, "mpiexec")))
            return folder;
        rest += folder.size + (rest[folder.size] == ':');
    }
    return ta_span_of("");
}

/* Empty if it cannot be read. Clear the result. */
static struct ta_buffer read_in(struct ta_span folder, const char *name)
{
    struct ta_buffer file = {0};
    char path[PATH_MAX];

    snprintf(path, sizeof(path), "%.*s/%s", (int)folder.size, folder.at, name);
    if (folder.size && ta_file_read(path, MAX_FILE_BYTES, &file, NULL))
        ta_buffer_clear(&file);
    return file;
}

/* ompi_info comes even with builds that leave mpirun out. It names the library
 * that it needs, or holds the version if it is linked statically. */
static bool uses_han_by_default(struct ta_span commands)
{
    struct ta_buffer program = read_in(commands, "ompi_info");
    struct ta_span bytes = {program.data, program.size};
    bool found = number_after(bytes, SONAME_PREFIX) >= FIRST_SONAME ||
                 number_after(bytes, VERSION_PREFIX) >= FIRST_VERSION;

    ta_buffer_clear(&program);
    return found;
}

/* The mpiexec of both is Hydra. MPICH's holds the release as a string. */
static unsigned faults_of_hydra(struct ta_span commands)
{
    struct ta_buffer program = read_in(commands, "mpiexec");
    struct ta_span bytes = {program.data, program.size};
    unsigned faults = find(bytes, INTEL_MARK) ? TA_FAULT_INTEL : 0;
    bool is_mpich = !faults && find(bytes, HYDRA_MARK);

    /* A buffer ends in NUL. */
    for (size_t at = 0; is_mpich && at < bytes.size;
         at += strlen(bytes.at + at) + 1)
        if (is_faulty_mpich(bytes.at + at))
            faults = TA_FAULT_MPICH;
    ta_buffer_clear(&program);
    return faults;
}

static bool file_chooses_han(struct ta_span folder, const char *name)
{
    struct ta_buffer file = read_in(folder, name);
    struct ta_lines lines = {.name = name, .rest = {file.data, file.size}};
    struct ta_span line;
    struct ta_span word;
    uint64_t priority = 0;

    while (file.size && ta_lines_next(&lines, &line))
        if (ta_span_word(&line, "=", &word) && ta_span_is(word, HAN_PRIORITY) &&
            !(ta_span_word(&line, "=#\"'", &word) &&
              ta_span_u64(word, &priority)))
            priority = 0;
    ta_buffer_clear(&file);
    return priority > 0;
}

/* Open MPI 4.1 uses han only if its priority is raised from 0. */
static bool han_is_chosen(struct ta_span commands)
{
    const char *priority = getenv("OMPI_MCA_" HAN_PRIORITY);
    const char *home = getenv("HOME");

    if (priority)
        return strtol(priority, NULL, 0) > 0;
    return (home &&
            file_chooses_han(ta_span_of(home), ".openmpi/mca-params.conf")) ||
           file_chooses_han(commands, "../etc/openmpi-mca-params.conf") ||
           /* Debian's, from /usr/bin. */
           file_chooses_han(commands,
                            "../../etc/openmpi/openmpi-mca-params.conf");
}

/* Add those of the faults that no setting prevents. The cause is their
 * library's name between the two texts. */
static void expose(struct ta_exposure *exposure, unsigned faults,
                   const char *before, const char *after)
{
    faults &= ta_protect_missing(NULL);
    if (faults && !exposure->faults)
        snprintf(exposure->cause, sizeof(exposure->cause), "%s%s%s", before,
                 faults & TA_FAULT_HAN     ? "Open MPI 5 or later"
                 : faults & TA_FAULT_MPICH ? "MPICH 4.0 or 4.1"
                                           : "Intel MPI",
                 after);
    exposure->faults |= faults;
}

static void expose_by_choice(struct ta_exposure *exposure,
                             struct ta_span commands)
{
    if (!(ta_protect_missing(NULL) & TA_FAULT_HAN) || !han_is_chosen(commands))
        return;
    if (!exposure->faults)
        snprintf(exposure->cause, sizeof(exposure->cause),
                 "Open MPI's settings choose han");
    exposure->faults |= TA_FAULT_HAN;
}

struct ta_exposure ta_exposure_of_job(unsigned by_profile)
{
    struct ta_exposure exposure = {0};
    struct ta_span commands = find_mpi();

    expose(&exposure, by_profile, "the profile was recorded under ", "");
    expose(&exposure,
           (uses_han_by_default(commands) ? TA_FAULT_HAN : 0) |
               faults_of_hydra(commands),
           "", " is on PATH");
    expose_by_choice(&exposure, commands);
    return exposure;
}

struct ta_exposure ta_exposure_of_process(unsigned by_profile)
{
    struct ta_exposure exposure = {0};
    char version[VERSION_BYTES] = "";
    int length;

    if (!PMPI_Get_library_version || PMPI_Get_library_version(version, &length))
        return ta_exposure_of_job(by_profile);
    expose(&exposure, ta_exposure_of_library(version), "this program uses ",
           "");
    if (ta_span_starts(ta_span_of(version), VERSION_PREFIX "4.1."))
        expose_by_choice(&exposure, find_mpi());
    return exposure;
}
