/* The clients of tests/bench/mapd. Each mode prints one line of JSON. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/base/alloc.h"
#include "lib/base/clock.h"
#include "lib/protocol/client.h"
#include "lib/text/number.h"
#include "tools/common/cli.h"

#define MAX_NODES 1024

struct client {
    char pattern[64];
    uint32_t nodes;
    uint32_t ranks_each;
    struct ta_buffer profile;
    bool failed; /* it got neither an order nor a refusal */
    uint32_t cause;
    bool cached;
    double took_s;
};

static const char *socket_path;
static pthread_barrier_t barrier;

static const struct ta_buffer *give_profile(void *context, struct ta_error *err)
{
    struct client *client = context;

    ta_buffer_puts(&client->profile, client->pattern);
    return ta_buffer_check(&client->profile, err) ? NULL : &client->profile;
}

static void ask(struct client *client, double limit_s)
{
    uint32_t counts[MAX_NODES];
    char nodes[32];
    struct ta_request request = {
        .nodes = nodes,
        .counts = {counts, client->nodes},
        .profile = client->pattern,
        .pin_first = true,
        .profile_hash = ta_hash_of(client->pattern, strlen(client->pattern))};
    struct ta_answer answer = {0};

    for (uint32_t n = 0; n < client->nodes; n++)
        counts[n] = client->ranks_each;
    snprintf(nodes, sizeof(nodes), "n[1-%u]", client->nodes);
    double start_s = ta_clock_now_s();
    int fd = ta_client_connect(socket_path, NULL, start_s + limit_s, NULL);

    client->failed =
        fd < 0 || ta_client_ask(fd, &request, start_s + limit_s, give_profile,
                                client, &answer, NULL);
    client->took_s = ta_clock_now_s() - start_s;
    client->cause = answer.cause;
    client->cached = answer.cached;
    if (fd >= 0)
        close(fd);
    ta_answer_clear(&answer);
    ta_buffer_clear(&client->profile);
}

static void *ask_with_the_rest(void *client)
{
    pthread_barrier_wait(&barrier);
    ask(client, TA_DEFAULT_TIME_LIMIT_S);
    return NULL;
}

static void print_summary(const struct client *clients, unsigned count)
{
    unsigned tally[3] = {0};
    double slowest_s[3] = {0};

    for (unsigned i = 0; i < count; i++) {
        int kind = clients[i].failed ? 2 : clients[i].cause != TA_CAUSE_NONE;

        tally[kind]++;
        slowest_s[kind] = fmax(slowest_s[kind], clients[i].took_s);
    }
    printf("{\"answered\": %u, \"refused\": %u, \"failed\": %u, "
           "\"slowest_answer_s\": %.3f, \"slowest_refusal_s\": %.3f}\n",
           tally[0], tally[1], tally[2], slowest_s[0], slowest_s[1]);
}

static int crowd(unsigned count, bool distinct)
{
    struct client *clients = ta_alloc(count, sizeof(*clients), NULL);
    pthread_t *threads = ta_alloc(count, sizeof(*threads), NULL);
    pthread_attr_t small;

    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, 1 << 18);
    pthread_barrier_init(&barrier, NULL, count);
    for (unsigned i = 0; clients && threads && i < count; i++) {
        clients[i] = (struct client){.nodes = 8, .ranks_each = 8};
        snprintf(clients[i].pattern, sizeof(clients[i].pattern),
                 "stencil:8x8,shuffle=%u", distinct ? i + 2 : 1);
        if (pthread_create(&threads[i], &small, ask_with_the_rest, &clients[i]))
            exit(cli_failf("cannot start %u threads", count));
    }
    for (unsigned i = 0; clients && threads && i < count; i++)
        pthread_join(threads[i], NULL);
    if (clients && threads)
        print_summary(clients, count);
    free(clients);
    free(threads);
    return CLI_OK;
}

/* One in a hundred is new and needs a worker; one is refused. */
static int series(unsigned count)
{
    double start_s = ta_clock_now_s();
    unsigned failed = 0;

    for (unsigned i = 0; i < count; i++) {
        struct client client = {.nodes = 4,
                                .ranks_each = i % 100 == 50 ? 3 : 4};

        snprintf(client.pattern, sizeof(client.pattern),
                 "stencil:4x4,shuffle=%d%u", getpid(), i / 100);
        ask(&client, TA_DEFAULT_TIME_LIMIT_S);
        failed += client.failed;
    }
    printf("{\"failed\": %u, \"seconds\": %.1f}\n", failed,
           ta_clock_now_s() - start_s);
    return CLI_OK;
}

static int large(unsigned count)
{
    struct client client = {
        .pattern = "stencil:64x32x32", .nodes = MAX_NODES, .ranks_each = 64};

    ask(&client, 60);
    printf("{\"mapped_s\": %.3f, \"cached_s\": [", client.took_s);
    for (unsigned i = 0; i < count; i++) {
        ask(&client, 60);
        if (client.failed || !client.cached)
            return cli_failf("the answer was not cached");
        printf("%s%.6f", i ? ", " : "", client.took_s);
    }
    puts("]}");
    return CLI_OK;
}

int main(int argc, char **argv)
{
    uint64_t count;

    if (argc != 4 ||
        ta_number_whole("COUNT", argv[3], 1, 1000000, &count, NULL))
        return cli_usage("mapd_load SOCKET same|distinct|series|large COUNT");
    socket_path = argv[1];
    if (strcmp(argv[2], "series") == 0)
        return series(count);
    if (strcmp(argv[2], "large") == 0)
        return large(count);
    return crowd(count, strcmp(argv[2], "distinct") == 0);
}
