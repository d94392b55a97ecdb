/* Reorder a ring whose ranks were dealt out to two hosts in turn.
 *
 *     cc reorder.c $(pkg-config --cflags --libs topoaware) -o reorder
 *     ./reorder [MACHINE-FILE]
 */
#include <stdio.h>
#include <topoaware.h>

#define RANKS 8

static const char *const hosts[RANKS] = {"n1", "n2", "n1", "n2",
                                         "n1", "n2", "n1", "n2"};

static int reorder(struct topoaware *mapper, const char *machine)
{
    uint32_t new_rank[RANKS];
    double before;
    double after;

    if (topoaware_set_hosts(mapper, hosts, RANKS) ||
        (machine && topoaware_load_machine(mapper, machine)))
        return -1;
    for (uint32_t r = 0; r < RANKS; r++) {
        if (topoaware_add_traffic(mapper, r, (r + 1) % RANKS, 1e6))
            return -1;
    }
    if (topoaware_pin(mapper, 0) || topoaware_map(mapper, new_rank) ||
        topoaware_score(mapper, "internode_bytes", &before, &after))
        return -1;
    /* Under some MPIs, one says why only whole nodes could move. */
    for (size_t i = 0; topoaware_warning(mapper, i); i++)
        fprintf(stderr, "reorder: %s\n", topoaware_warning(mapper, i));

    /* With MPI: MPI_Comm_split(comm, 0, new_rank[my_rank], &reordered). */
    for (uint32_t r = 0; r < RANKS; r++)
        printf("process %u on %s takes rank %u\n", r, hosts[r], new_rank[r]);
    printf("bytes between hosts: %.0f before, %.0f after\n", before, after);
    return 0;
}

int main(int argc, char **argv)
{
    struct topoaware *mapper = topoaware_create();
    int failed = !mapper || reorder(mapper, argc > 1 ? argv[1] : NULL);

    if (failed)
        fprintf(stderr, "reorder: %s\n",
                mapper ? topoaware_error(mapper) : "no memory");
    topoaware_destroy(mapper);
    return failed;
}
