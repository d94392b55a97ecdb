#include "lib/mpi/linkage.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <link.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/base/file.h"
#include "lib/mpi/symbols.h"

#define MAX_LISTING_BYTES 1048576

const char *ta_linkage_name(enum ta_linkage linkage)
{
    if (linkage == TA_LINKAGE_OPENMPI)
        return "openmpi";
    return linkage == TA_LINKAGE_MPICH ? "mpich" : NULL;
}

enum ta_linkage ta_linkage_of_library(ta_defines_fn *defines,
                                      const void *library)
{
    if (!defines(library, "PMPI_Init"))
        return TA_LINKAGE_NONE;
    /* MPI 3 brought this call. A tool that stands in for PMPI_Init lacks it. */
    if (!defines(library, "PMPI_Get_library_version"))
        return TA_LINKAGE_OTHER_MPI;
    /* Each mpi.h compiles its mark into programs, as MPI_COMM_WORLD and as
     * MPI_DUP_FN, so every library that keeps the ABI has it. */
    if (defines(library, "ompi_mpi_comm_world"))
        return TA_LINKAGE_OPENMPI;
    return defines(library, "MPIR_Dup_fn") ? TA_LINKAGE_MPICH
                                           : TA_LINKAGE_OTHER_MPI;
}

/* SCRIPT, FOREIGN, STATIC, or NONE with the path of the dynamic loader. */
static enum ta_linkage read_loader(int fd, char loader[PATH_MAX])
{
    ElfW(Ehdr) header;
    ElfW(Phdr) segment;

    if (pread(fd, &header, sizeof(header), 0) != sizeof(header) ||
        memcmp(header.e_ident, ELFMAG, SELFMAG) != 0)
        return TA_LINKAGE_SCRIPT;
    if (header.e_phentsize != sizeof(segment))
        return TA_LINKAGE_FOREIGN;
    for (size_t i = 0; i < header.e_phnum; i++) {
        off_t at = (off_t)(header.e_phoff + i * sizeof(segment));

        if (pread(fd, &segment, sizeof(segment), at) != sizeof(segment))
            return TA_LINKAGE_SCRIPT;
        if (segment.p_type != PT_INTERP)
            continue;
        ssize_t got = pread(fd, loader, PATH_MAX, (off_t)segment.p_offset);

        return got > 0 && memchr(loader, '\0', got) ? TA_LINKAGE_NONE
                                                    : TA_LINKAGE_SCRIPT;
    }
    return TA_LINKAGE_STATIC;
}

/* As ldd does. Unlike --list, the variable also lists what is missing. A tool
 * that is preloaded into every program says nothing about this one. */
static int list_libraries(char *loader, char *program, struct ta_buffer *out,
                          struct ta_error *err)
{
    char *argv[] = {"env",  "LD_PRELOAD=", "LD_TRACE_LOADED_OBJECTS=1",
                    loader, program,       NULL};
    posix_spawn_file_actions_t actions;
    int ends[2];
    pid_t child;

    if (pipe2(ends, O_CLOEXEC))
        return TA_FAIL_SYSTEM(err, "cannot inspect %s", program);
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDERR_FILENO);
    int cause =
        posix_spawn(&child, "/usr/bin/env", &actions, NULL, argv, environ);

    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    errno = cause;
    int status =
        cause ? TA_FAIL_SYSTEM(err, "cannot inspect %s", program)
              : ta_file_read_fd(ends[0], program, MAX_LISTING_BYTES, out, err);

    close(ends[0]);
    while (!cause && waitpid(child, NULL, 0) < 0 && errno == EINTR)
        continue;
    return status ? status : ta_buffer_check(out, err);
}

static bool file_defines(const void *symbols, const char *name)
{
    return ta_symbols_define(symbols, name);
}

/* The line is "\tNAME => PATH (0xADDRESS)" or "\tPATH (0xADDRESS)". */
static void judge_listed(char *line, enum ta_linkage *linkage, bool *cray_pmi)
{
    char *arrow = strstr(line, " => ");
    char *path = arrow ? arrow + strlen(" => ") : line + strspn(line, "\t");
    char *address = strrchr(path, '(');
    struct ta_symbols symbols;

    if (!address || address == path)
        return;
    address[-1] = '\0';
    ta_symbols_open(&symbols, path);
    enum ta_linkage found = ta_linkage_of_library(file_defines, &symbols);

    if (found != TA_LINKAGE_NONE && !ta_linkage_name(*linkage))
        *linkage = found;
    /* Cray's extension of PMI, which Slurm's and MPICH's libraries lack. */
    if (ta_symbols_define(&symbols, "PMI_Get_numpes_on_smp"))
        *cray_pmi = true;
    ta_symbols_close(&symbols);
}

static int inspect(const char *path, enum ta_linkage *linkage, bool *cray_pmi,
                   struct ta_error *err)
{
    char loader[PATH_MAX];
    char program[PATH_MAX];
    int fd = realpath(path, program)
                 ? open(program, O_RDONLY | O_CLOEXEC | O_NONBLOCK)
                 : -1;

    if (fd < 0)
        return TA_FAIL_SYSTEM(err, "%s", path);
    *linkage = read_loader(fd, loader);
    close(fd);
    if (*linkage == TA_LINKAGE_NONE && strstr(loader, "musl"))
        *linkage = TA_LINKAGE_FOREIGN;
    /* Any other loader might ignore the variable and run the program. */
    if (*linkage != TA_LINKAGE_NONE || fnmatch("/*/ld*.so.[0-9]", loader, 0))
        return 0;

    struct ta_buffer listing = {0};
    int status = list_libraries(loader, program, &listing, err);
    char *rest = status ? NULL : listing.data;

    while (rest)
        judge_listed(strsep(&rest, "\n"), linkage, cray_pmi);
    ta_buffer_clear(&listing);
    return status;
}

int ta_linkage_of_program(const char *path, enum ta_linkage *linkage,
                          struct ta_error *err)
{
    bool cray_pmi = false;

    return inspect(path, linkage, &cray_pmi, err);
}

int ta_linkage_uses_cray_pmi(const char *path, bool *uses, struct ta_error *err)
{
    enum ta_linkage linkage;

    *uses = false;
    return inspect(path, &linkage, uses, err);
}

bool ta_linkage_spawns(const char *path)
{
    struct ta_symbols symbols;

    ta_symbols_open(&symbols, path);
    bool spawns = ta_symbols_import(&symbols, "MPI_Comm_spawn") ||
                  ta_symbols_import(&symbols, "mpi_comm_spawn");

    ta_symbols_close(&symbols);
    return spawns;
}

static bool is_program(const char *path)
{
    struct stat status;

    return stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
           access(path, X_OK) == 0;
}

int ta_linkage_find_program(const char *name, char path[PATH_MAX],
                            struct ta_error *err)
{
    const char *folders = getenv("PATH");

    if (strchr(name, '/'))
        folders = "";
    else if (!folders)
        folders = "/bin:/usr/bin";
    for (;;) {
        int size = (int)strcspn(folders, ":");

        if (snprintf(path, PATH_MAX, "%.*s%s%s", size, folders, size ? "/" : "",
                     name) < PATH_MAX &&
            is_program(path))
            return 0;
        if (!folders[size])
            return TA_FAIL(err, TA_ENOTFOUND, "%s: no such program", name);
        folders += size + 1;
    }
}
