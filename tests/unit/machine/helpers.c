#include "tests/unit/machine/helpers.h"

#include <stdio.h>
#include <stdlib.h>

#include "lib/text/text.h"
#include "tests/unit/machine/laws.h"

struct ta_machine *machine_of(const char *text,
                              const struct ta_machine_options *options)
{
    struct ta_error err;
    struct ta_machine *machine =
        ta_machine_parse(text, strlen(text), "f", options, NULL, &err);

    ck_assert_msg(machine, "%s, in:\n%.2000s", err.message, text);
    const char *broken = broken_law(machine);

    ck_assert_msg(!broken, "%s, in:\n%.2000s", broken, text);
    return machine;
}

void assert_hops(const struct ta_machine *machine, const char *triples)
{
    const struct ta_network *network = ta_machine_network(machine);
    const struct ta_hostlist *nodes = ta_machine_nodes(machine);
    struct ta_span rest = ta_span_of(triples);
    struct ta_span word;

    while (ta_span_word(&rest, ",", &word)) {
        const char *triple = word.at;
        uint32_t a = ta_hostlist_find(nodes, word);
        uint64_t expected;

        ck_assert(ta_span_word(&rest, ",", &word));
        uint32_t b = ta_hostlist_find(nodes, word);

        ck_assert(ta_span_word(&rest, ",", &word));
        if (!ta_span_u64(word, &expected))
            expected = TA_NO_PATH;
        ck_assert_msg(a != TA_NO_HOST && b != TA_NO_HOST, "no node: %s",
                      triple);
        uint32_t hops = network->ops->hops(network, a, b);

        ck_assert_msg(hops == expected, "%u hops, not: %s", hops, triple);
    }
}

struct ta_buffer read_sample(const char *file)
{
    struct ta_buffer text = {0};
    struct ta_error err;
    char path[4096];

    snprintf(path, sizeof(path), "%s/tests/fuzz/seeds/machine/%s",
             getenv("srcdir") ? getenv("srcdir") : ".", file);
    ck_assert_msg(!ta_text_load(path, 1 << 16, &text, &err), "%s", err.message);
    return text;
}
