#include <stdlib.h>
#include <unistd.h>

#include "mapd/cache.h"
#include "mapd/checksum.h"
#include "tests/unit/runner.h"
#include "tests/unit/scratch.h"

#define UNIT 131072UL /* what a small entry is charged */

static struct settings settings = {
    .quotas[RESOURCE_CACHE] = {6 * UNIT, 4 * UNIT}};
static struct users users = {.settings = &settings};
static struct cache cache;

static void open_cache(void)
{
    struct ta_error err;

    users_clear(&users);
    users = (struct users){.settings = &settings};
    ck_assert_int_eq(cache_open(&cache, "cache", &users, &err), 0);
}

static void put(uid_t uid, char name, size_t size)
{
    struct ta_hash key = ta_hash_of(&name, 1);
    struct draft draft = cache_draft(&cache);
    char *content = calloc(size, 1);

    ck_assert_int_eq(checksum_write(draft.fd, &key, content, size), 0);
    cache_commit(&cache, &draft, users_get(&users, uid, NULL), &key);
    free(content);
}

/* Looking counts as use, in the order of the names. */
static const char *kept_of(const char *names)
{
    static char kept[32];
    size_t count = 0;

    for (; *names; names++) {
        struct ta_hash key = ta_hash_of(names, 1);
        struct ta_buffer content = {0};

        if (cache_read(&cache, &key, &content))
            kept[count++] = *names;
        ta_buffer_clear(&content);
    }
    kept[count] = '\0';
    return kept;
}

static void put_all(uid_t uid, const char *names)
{
    for (; *names; names++)
        put(uid, *names, 1);
}

START_TEST(a_user_over_quota_loses_the_entry_used_least_lately)
{
    enter_scratch();
    open_cache();
    put_all(1, "X");
    put_all(2, "abcd");
    ck_assert_str_eq(kept_of("a"), "a");
    put_all(2, "ee");
    ck_assert_str_eq(kept_of("Xabcde"), "Xacde");
    put(2, 'f', 4 * UNIT - CHECKSUM_BYTES + 1);
    ck_assert_str_eq(kept_of("Xacdef"), "Xacde");
    put(2, 'f', 4 * UNIT - CHECKSUM_BYTES);
    ck_assert_str_eq(kept_of("Xacdef"), "Xf");
    cache_close(&cache);
}
END_TEST

START_TEST(a_full_cache_takes_from_whoever_holds_most)
{
    enter_scratch();
    open_cache();
    put_all(1, "X");
    put_all(2, "abcd");
    put_all(3, "123456");
    ck_assert_str_eq(kept_of("Xabcd123456"), "Xcd456");
    cache_close(&cache);
    open_cache();
    ck_assert_str_eq(kept_of("Xabcd123456"), "Xcd456");
    ck_assert_uint_eq(users_get(&users, 3, NULL)->held[RESOURCE_CACHE],
                      3 * UNIT);
    cache_close(&cache);
}
END_TEST

START_TEST(a_checksum_covers_every_byte_and_the_key)
{
    struct ta_hash key = ta_hash_of("a", 1);
    struct ta_hash other = ta_hash_of("b", 1);
    char file[5 + CHECKSUM_BYTES];
    int ends[2];

    ck_assert_int_eq(pipe(ends), 0);
    ck_assert_int_eq(checksum_write(ends[1], &key, "hello", 5), 0);
    ck_assert_int_eq(read(ends[0], file, sizeof(file)), sizeof(file));
    ck_assert(checksum_matches(&key, file, sizeof(file)));
    ck_assert(!checksum_matches(&other, file, sizeof(file)));
    for (size_t i = 0; i < sizeof(file); i++) {
        ck_assert(!checksum_matches(&key, file, i));
        file[i] ^= 1;
        ck_assert(!checksum_matches(&key, file, sizeof(file)));
        file[i] ^= 1;
    }
}
END_TEST

START_TEST(one_users_flood_leaves_room_in_the_log)
{
    struct user *noisy = users_get(&users, 1, NULL);
    unsigned logged = 0;

    for (int i = 0; i < 1000000; i++)
        logged += users_may_log(noisy);
    ck_assert(logged >= 1000 && logged < 100000);
    ck_assert_uint_eq(noisy->unlogged, 1000000 - logged);
    ck_assert(users_may_log(users_get(&users, 2, NULL)));
}
END_TEST

TEST_CASE(cache, a_user_over_quota_loses_the_entry_used_least_lately,
          a_full_cache_takes_from_whoever_holds_most,
          a_checksum_covers_every_byte_and_the_key,
          one_users_flood_leaves_room_in_the_log)
