/* probe [LIBRARY local|global|again]: print which MPI names can be seen, by
 * weak reference and by dlsym(), before and after loading LIBRARY. If that has
 * a function work(), call it. */
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

#define NAMES(X)                                                               \
    X(MPI_Init)                                                                \
    X(PMPI_Init)                                                               \
    X(MPI_Send)                                                                \
    X(MPI_Comm_rank)                                                           \
    X(MPI_Allreduce_c)                                                         \
    X(PMPI_Allreduce_c)                                                        \
    X(MPI_Isendrecv)                                                           \
    X(MPI_Bcast_init)                                                          \
    X(MPIX_Bcast_init)                                                         \
    X(mpi_init_)                                                               \
    X(mpi_send_)                                                               \
    X(mpi_isendrecv_)                                                          \
    X(mpi_init_f08_)

#define DECLARE(name) void name(void) __attribute__((weak));
NAMES(DECLARE)

static void show(void *library, const char *name, void (*weak)(void))
{
    printf("%s weak=%d default=%d next=%d library=%d\n", name, weak != NULL,
           dlsym(RTLD_DEFAULT, name) != NULL, dlsym(RTLD_NEXT, name) != NULL,
           dlsym(library, name) != NULL);
}

static void show_all(void *library)
{
#define SHOW(name) show(library, #name, name);
    NAMES(SHOW)
}

int main(int argc, char **argv)
{
    show_all(dlopen(NULL, RTLD_LAZY));
    if (argc < 3)
        return 0;
    int mode = strcmp(argv[2], "global") == 0 ? RTLD_LAZY | RTLD_GLOBAL
                                              : RTLD_NOW | RTLD_LOCAL;
    void *library = dlopen(argv[1], mode);

    if (library && strcmp(argv[2], "again") == 0) {
        dlclose(library);
        library = dlopen(argv[1], mode);
    }
    if (!library) {
        fprintf(stderr, "%s\n", dlerror());
        return 1;
    }
    show_all(library);
    void (*work)(void) = (void (*)(void))dlsym(library, "work");

    if (work)
        work();
    return 0;
}
