/* lib/machine/rca.c against a made-up Cray. No real RCA has answered it. */
#include "tests/unit/machine/helpers.h"

#include <string.h>

#include "lib/machine/locate.h"
#include "lib/machine/rca.h"
#include "tests/unit/machine/rca_lib.h"

static enum {
    BROKEN,
    XE, /* 4 x 3 x 8 routers with two nodes each; those at z = 7 are absent */
    XC, /* three groups, with the first blade of each absent */
} model;

int rca_get_nodeid(rs_node_t *node)
{
    node->rs_node_s._node_id = 453;
    return model == BROKEN ? -1 : 0;
}

int rca_get_meshcoord(uint16_t nid, rca_mesh_coord_t *at)
{
    if (model == XE) {
        *at = (rca_mesh_coord_t){nid / 48, nid / 16 % 3, nid / 2 % 8};
        return nid < 192 && at->mesh_z < 7 ? 0 : -1;
    }
    *at = (rca_mesh_coord_t){nid / 384, nid / 64 % 6, nid / 4 % 16};
    return model == XC && nid < 3 * 384 && nid % 384 >= 4 ? 0 : -1;
}

int rca_get_max_dimension(rca_mesh_coord_t *last)
{
    *last = model == XE ? (rca_mesh_coord_t){3, 2, 7}
                        : (rca_mesh_coord_t){2, 5, 15};
    return 0;
}

static void assert_whole(const char *summary, uint32_t nodes, const char *hops)
{
    struct ta_buffer text = {0};

    ck_assert_int_eq(ta_rca_write_all(&text, NULL), 0);
    struct ta_machine *machine = machine_of(text.data, NULL);

    ck_assert_str_eq(ta_machine_summary(machine), summary);
    ck_assert_uint_eq(ta_machine_network(machine)->nodes, nodes);
    assert_hops(machine, hops);
    ta_machine_destroy(machine);
    ta_buffer_clear(&text);
}

START_TEST(an_xe_is_a_torus_as_large_as_rca_says)
{
    model = XE;
    assert_whole("4 x 3 x 8 routers, routed axis by axis", 168,
                 "nid00000 nid00001 2, nid00000 nid00012 4, "
                 "nid00000 nid00144 3, nid00000 nid00114 6");
}
END_TEST

START_TEST(an_xc_is_a_dragonfly)
{
    model = XC;
    assert_whole("3 groups of 96 routers, 16 to a chassis, adaptive routing "
                 "(50% indirect)",
                 1140,
                 "nid00004 nid00007 2, nid00004 nid00060 3, "
                 "nid00004 nid00068 3, nid00004 nid00072 4, "
                 "nid00004 nid00388 7");
}
END_TEST

START_TEST(a_node_asks_for_its_own_place)
{
    struct ta_buffer text = {0};
    struct ta_error err;

    model = XC;
    ck_assert_int_eq(ta_locate_node("me", "/nonexistent", &text, &err), 0);
    ck_assert_str_eq(text.data, "me nid=453 mesh=1/1/1 extent=3/6/16\n");
    model = BROKEN;
    ck_assert_int_eq(ta_locate_node("me", "/nonexistent", &text, &err), -1);
    ck_assert_int_eq(err.code, TA_ENOTFOUND);
    ck_assert_int_eq(ta_rca_write_all(&text, &err), -1);
    ck_assert_str_eq(err.message, "RCA knows the place of no node");
    ta_buffer_clear(&text);
}
END_TEST

TEST_CASE(rca, an_xe_is_a_torus_as_large_as_rca_says, an_xc_is_a_dragonfly,
          a_node_asks_for_its_own_place)
