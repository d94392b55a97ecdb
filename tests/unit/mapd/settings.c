#include <string.h>

#include "lib/base/alloc.h"
#include "lib/machine/scontrol.h"
#include "mapd/settings.h"
#include "tests/unit/runner.h"

static struct settings settings;
static struct ta_error err;

static int parse(const char *text)
{
    settings_clear(&settings);
    return settings_parse(&settings, ta_span_of(text), "mapd.yaml", &err);
}

START_TEST(no_default_lets_one_user_take_everything)
{
    ck_assert_int_eq(parse(""), 0);
    ck_assert_ptr_null(settings.machine);
    ck_assert(settings.worker.sandbox);
    for (size_t i = 0; i < RESOURCES; i++)
        ck_assert_uint_le(2 * settings.quotas[i].per_user,
                          settings.quotas[i].total);
    ck_assert_uint_gt(settings.quotas[RESOURCE_BUFFERS].per_user,
                      TA_MAX_MESSAGE_BYTES);
    ck_assert_int_eq(parse("quotas: {queue: {total: 6}, workers: {total: 1}}"),
                     0);
    ck_assert_uint_eq(settings.quotas[RESOURCE_QUEUE].per_user, 3);
    ck_assert_uint_eq(settings.quotas[RESOURCE_WORKERS].per_user, 1);
}
END_TEST

START_TEST(values_are_read)
{
    char topology[TA_MAX_NAME_BYTES + 1];

    ck_assert_int_eq(parse("routing: Direct\n"
                           "partitions: {gpu: a, gpu2: b}\n"
                           "quotas: {cache_mb: {total: 10, per_user: 10}}\n"
                           "worker: {cpus: [0-2, 7], threads: 4}\n"),
                     0);
    ck_assert_str_eq(settings.routing, "direct");
    ck_assert_uint_eq(settings.quotas[RESOURCE_CACHE].per_user, 10 << 20);
    ck_assert_int_eq(CPU_COUNT(&settings.worker.cpus), 4);
    ta_scontrol_topology_of(settings.partitions.data, "gpu", topology);
    ck_assert_str_eq(topology, "a");
    ta_scontrol_topology_of(settings.partitions.data, "gp", topology);
    ck_assert_str_eq(topology, "");
    ck_assert_int_eq(parse("worker:\n  cpus: 1,4-5\n"), 0);
    ck_assert_int_eq(CPU_COUNT(&settings.worker.cpus), 3);
}
END_TEST

START_TEST(a_mistake_names_its_line_and_key)
{
    static const char *const cases[][2] = {
        {"sockets: x", "sockets"},
        {"advisory: perhaps", "advisory"},
        {"routing: fastest", "routing"},
        {"defaults: {algorithm: magic}", "magic"},
        {"defaults: {objective: speed}", "speed"},
        {"limits: {ranks: 4194305}", "ranks"},
        {"quotas: {workers: {total: 2, per_user: 3}}", "per_user"},
        {"quotas: {workers: 2}", "workers"},
        {"worker: {cpus: 3-1}", "3-1"},
        {"worker: {cpus: 1024}", "1024"},
        {"worker: {nice: -1}", "nice"},
        {"partitions: {gpu: a b}", "blanks"},
    };

    for (size_t i = 0; i < TA_COUNT(cases); i++) {
        ck_assert_int_eq(parse(cases[i][0]), -1);
        ck_assert_msg(strstr(err.message, "mapd.yaml:1") &&
                          strstr(err.message, cases[i][1]),
                      "%s", err.message);
    }
}
END_TEST

TEST_CASE(settings, no_default_lets_one_user_take_everything, values_are_read,
          a_mistake_names_its_line_and_key)
