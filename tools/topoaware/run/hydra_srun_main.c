/* topoaware-hydra-srun: the srun by which Hydra starts its proxies in order.
 *
 * Hydra lists hosts in --nodelist, and takes each proxy's SLURM_NODEID for its
 * place in that list. Slurm numbers a step's nodes in an order of its own, and
 * so undoes any other. This program runs srun with itself before the proxy, and
 * there sets the variable to what Hydra expects. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/base/alloc.h"
#include "tools/topoaware/run/hydra.h"

#define ON_NODE "--before-proxy"

static int become(char **argv)
{
    execvp(argv[0], argv);
    perror(argv[0]);
    return 127;
}

static int start_proxy(char *hosts, char **proxy)
{
    const char *own = getenv("SLURMD_NODENAME");
    char number[16];
    unsigned place = 0;

    for (char *host; own && (host = strsep(&hosts, ",")); place++) {
        if (strcmp(host, own) == 0) {
            snprintf(number, sizeof(number), "%u", place);
            setenv("SLURM_NODEID", number, 1);
        }
    }
    return become(proxy);
}

static int start_srun(int argc, char **argv)
{
    char **words = ta_alloc(argc + 4UL, sizeof(*words), NULL);
    char *srun = getenv(HYDRA_REAL_SRUN);
    char *hosts = NULL;
    int count = 0;

    if (!words)
        return EXIT_FAILURE;
    words[count++] = srun ? srun : "srun";
    for (int i = 1; i < argc && argv[i]; i++) {
        if (strcmp(argv[i - 1], "--nodelist") == 0)
            hosts = argv[i];
        if (hosts && strstr(argv[i], "hydra_") && strstr(argv[i], "_proxy")) {
            words[count++] = HYDRA_SRUN_PATH;
            words[count++] = ON_NODE;
            words[count++] = hosts;
            memcpy(words + count, argv + i, (argc - i) * sizeof(*words));
            break;
        }
        words[count++] = argv[i];
    }
    int status = become(words);

    free(words);
    return status;
}

int main(int argc, char **argv)
{
    if (argc > 3 && strcmp(argv[1], ON_NODE) == 0)
        return start_proxy(argv[2], argv + 3);
    return start_srun(argc, argv);
}
