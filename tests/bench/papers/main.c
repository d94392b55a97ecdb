#include <stdio.h>
#include <string.h>

#include "lib/base/limits.h"
#include "lib/text/number.h"
#include "lib/text/options.h"
#include "tests/bench/papers/inputs.h"

#define MOST_NUMBERS 5

static int generate(int argc, char **argv, struct ta_error *err)
{
    uint64_t n[MOST_NUMBERS] = {0};

    for (int i = 2; i < argc && i - 2 < MOST_NUMBERS; i++)
        if (ta_number_whole("an operand", argv[i], 1, TA_MAX_NODES, &n[i - 2],
                            err))
            return -1;
    if (argc == 5 && !strcmp(argv[1], "mesh") && n[1] <= MOST_DIMENSIONS)
        return print_mesh(n[0], n[1], n[2], err);
    if (argc == 7 && !strcmp(argv[1], "allocation"))
        return print_allocation((uint32_t[]){n[0], n[1], n[2]}, n[3], n[4],
                                err);
    return TA_FAIL(err, TA_EINPUT,
                   "expected 'mesh RANKS DIMENSIONS SEED' or 'allocation X Y Z "
                   "NODES SEED'");
}

int main(int argc, char **argv)
{
    struct ta_error err;

    if (!generate(argc, argv, &err))
        return fflush(stdout) != 0;
    fprintf(stderr, "%s: %s\n", argv[0], err.message);
    return 1;
}
