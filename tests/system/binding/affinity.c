/* Preloaded into slurmd, this stands in for the kernel of a node with more CPUs
 * than the machine has. A process's CPUs are the list in /run/node/cpus.PID. */
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

static FILE *open_list(pid_t pid, const char *mode)
{
    char path[64];

    snprintf(path, sizeof(path), "/run/node/cpus.%d", pid ? pid : getpid());
    return fopen(path, mode);
}

int sched_setaffinity(pid_t pid, size_t size, const cpu_set_t *set)
{
    FILE *list = open_list(pid, "w");
    const char *separator = "";

    for (size_t cpu = 0; list && cpu < 8 * size; cpu++) {
        if (CPU_ISSET_S(cpu, size, set)) {
            fprintf(list, "%s%zu", separator, cpu);
            separator = ",";
        }
    }
    return list ? fclose(list) : -1;
}

int sched_getaffinity(pid_t pid, size_t size, cpu_set_t *set)
{
    FILE *list = open_list(pid, "r");
    char *word = NULL;
    size_t room = 0;

    CPU_ZERO_S(size, set);
    if (!list)
        return syscall(SYS_sched_getaffinity, pid, size, set) < 0 ? -1 : 0;
    while (getdelim(&word, &room, ',', list) > 0) {
        size_t cpu = strtoul(word, NULL, 10);

        CPU_SET_S(cpu, size, set);
    }
    free(word);
    return fclose(list);
}
