/* Every reader of machines, and hostlists. What is read must keep the laws, and
 * what is refused must have a message. */
#include "tests/fuzz/fuzz.h"

#include <stdio.h>
#include <stdlib.h>

#include "tests/unit/machine/laws.h"

/* Larger ones are sound input, but only slow the search. */
#define MOST_TO_CHECK 20000

static void fail(const char *cause)
{
    fprintf(stderr, "%s\n", cause);
    abort();
}

static void try_machine(const uint8_t *data, size_t size)
{
    static const struct ta_machine_options options[] = {
        {0},
        {.routing = "indirect", .assume = "cray=xc,group=chassis,taper=3"},
        {.topology = "patches",
         .assume = "cray=xe,link_bandwidth=0.3,hop_latency=0"},
    };
    struct ta_warnings warnings = {0};
    struct ta_error err = {0};
    struct ta_machine *machine = ta_machine_parse(
        data, size, "input", &options[size % 3], &warnings, &err);

    if (!machine && strncmp(err.message, "input", strlen("input")) != 0)
        fail(err.message);
    if (machine && ta_machine_network(machine)->nodes < MOST_TO_CHECK &&
        ta_machine_network(machine)->switches < MOST_TO_CHECK) {
        const char *broken = broken_law(machine);

        if (broken)
            fail(broken);
    }
    ta_machine_destroy(machine);
}

static void try_hostlist(struct ta_span text)
{
    struct ta_hostlist *list = ta_hostlist_parse(text, NULL);
    uint32_t count = list ? ta_hostlist_count(list) : 0;
    struct ta_buffer written = {0};
    uint32_t counts[4];

    ta_counts_parse(text, 4, counts, NULL);
    if (count > 0 && count < MOST_TO_CHECK) {
        ta_hostlist_write(list, &written);
        struct ta_hostlist *again =
            ta_hostlist_parse(ta_span_of(written.data), NULL);

        if (!again || ta_hostlist_count(again) != count)
            fail("a hostlist reads back with another count");
        for (uint32_t i = 0; i < count; i++) {
            char names[2][TA_HOST_BYTES];

            ta_hostlist_name(list, i, names[0]);
            ta_hostlist_name(again, i, names[1]);
            if (strcmp(names[0], names[1]) != 0)
                fail("a hostlist reads back with another name");
        }
        ta_hostlist_destroy(again);
    }
    ta_buffer_clear(&written);
    ta_hostlist_destroy(list);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    try_machine(data, size);
    try_hostlist((struct ta_span){(const char *)data, size});
    return 0;
}
