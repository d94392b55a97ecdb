#include "lib/base/alloc.h"
#include "tests/mapd/rig.h"
#include "tests/unit/runner.h"

/* The linker sends the product's allocations here (--wrap). */
static long allocations_left = -1;

/* NOLINTBEGIN(bugprone-reserved-identifier) */
__typeof__(ta_alloc) __real_ta_alloc, __wrap_ta_alloc;
__typeof__(ta_grow) __real_ta_grow, __wrap_ta_grow;

void *__wrap_ta_alloc(size_t count, size_t size, struct ta_error *err)
{
    if (allocations_left-- != 0)
        return __real_ta_alloc(count, size, err);
    ta_error_set(err, TA_ENOMEM, "no memory");
    return NULL;
}

int __wrap_ta_grow(void *array, size_t *capacity, size_t needed, size_t size,
                   struct ta_error *err)
{
    if (needed > *capacity && allocations_left-- == 0)
        return TA_FAIL(err, TA_ENOMEM, "no memory");
    return __real_ta_grow(array, capacity, needed, size, err);
}
/* NOLINTEND(bugprone-reserved-identifier) */

static struct ta_buffer request_and_profile(void)
{
    struct ta_buffer bytes = {0};

    ta_request_encode(
        &bytes,
        &(struct ta_request){.nodes = "n1", .counts = {(uint32_t[]){4}, 1}});
    ta_frame_put_header(&bytes, TA_FRAME_PROFILE, 9);
    ta_buffer_puts(&bytes, "stencil:4");
    return bytes;
}

START_TEST(a_client_may_leave_after_any_byte)
{
    static struct server server;
    struct ta_buffer bytes = request_and_profile();

    rig_open(&server);
    for (size_t size = 0; size <= bytes.size; size++)
        ck_assert(rig_serve(&server, bytes.data, size));
    /* Only those that had sent a whole request count. */
    ck_assert_uint_eq(server.totals.cancelled, TA_FRAME_HEADER_BYTES + 9 + 1);
    ck_assert_uint_eq(server.totals.requests, server.totals.cancelled);
    rig_close(&server);
    ta_buffer_clear(&bytes);
}
END_TEST

START_TEST(any_allocation_may_fail)
{
    static struct server server;
    struct ta_buffer bytes = request_and_profile();
    long failing = 0;

    rig_open(&server);
    do {
        allocations_left = failing++;
        ck_assert(rig_serve(&server, bytes.data, bytes.size));
    } while (allocations_left < 0);
    allocations_left = -1;
    ck_assert_int_gt(failing, 10);
    ck_assert_uint_eq(server.totals.requests, failing);
    ck_assert_uint_eq(server.totals.refusals[TA_CAUSE_REQUEST], 0);
    rig_close(&server);
    ta_buffer_clear(&bytes);
}
END_TEST

TEST_CASE(server, a_client_may_leave_after_any_byte, any_allocation_may_fail)
