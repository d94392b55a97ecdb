#include "config.h"

#include "lib/machine/rca.h"

#ifdef HAVE_RCA

#include <stdint.h>

#include <rca_lib.h>

static void write_place(unsigned nid, const rca_mesh_coord_t *at,
                        struct ta_buffer *out)
{
    rca_mesh_coord_t last = {0};

    ta_buffer_printf(out, " nid=%u mesh=%u/%u/%u", nid, (unsigned)at->mesh_x,
                     (unsigned)at->mesh_y, (unsigned)at->mesh_z);
#ifdef HAVE_RCA_GET_MAX_DIMENSION
    rca_get_max_dimension(&last);
#endif
    if (last.mesh_x || last.mesh_y || last.mesh_z)
        ta_buffer_printf(out, " extent=%u/%u/%u", (unsigned)last.mesh_x + 1,
                         (unsigned)last.mesh_y + 1, (unsigned)last.mesh_z + 1);
}

void ta_rca_write_own(struct ta_buffer *out)
{
    rca_mesh_coord_t at;
    rs_node_t node;

    if (rca_get_nodeid(&node) == 0 &&
        rca_get_meshcoord((uint16_t)node.rs_node_s._node_id, &at) == 0)
        write_place(node.rs_node_s._node_id, &at, out);
}

int ta_rca_write_all(struct ta_buffer *out, struct ta_error *err)
{
    size_t before = out->size;

    /* NIDs have gaps, so a failure does not mark their end. */
    for (unsigned nid = 0; nid <= UINT16_MAX; nid++) {
        rca_mesh_coord_t at;

        if (rca_get_meshcoord((uint16_t)nid, &at) != 0)
            continue;
        ta_buffer_printf(out, "nid%05u", nid);
        write_place(nid, &at, out);
        ta_buffer_puts(out, "\n");
    }
    if (out->size == before && !out->failed)
        return TA_FAIL(err, TA_ESYSTEM, "RCA knows the place of no node");
    return ta_buffer_check(out, err);
}

#else

void ta_rca_write_own(struct ta_buffer *out)
{
    (void)out;
}

int ta_rca_write_all(struct ta_buffer *out, struct ta_error *err)
{
    (void)out;
    return TA_FAIL(err, TA_EUNSUPPORTED,
                   "this build has no Cray RCA; configure it --with-rca");
}

#endif
