/* A stand-in for Cray's rca_lib.h: the calls as their public users make them.
 * The widths of the fields are guesses. */
#ifndef TA_TEST_MACHINE_RCA_LIB_H
#define TA_TEST_MACHINE_RCA_LIB_H

#include <stdint.h>

typedef struct {
    uint16_t mesh_x;
    uint16_t mesh_y;
    uint16_t mesh_z;
} rca_mesh_coord_t;

typedef union {
    struct {
        uint32_t _node_id;
    } rs_node_s;
} rs_node_t;

int rca_get_nodeid(rs_node_t *node);
int rca_get_meshcoord(uint16_t nid, rca_mesh_coord_t *at);
int rca_get_max_dimension(rca_mesh_coord_t *last);

#endif
