/* pieces.h - cut groups of vertices in two, across little traffic. */
#ifndef TA_MAPPING_REFINE_PIECES_H
#define TA_MAPPING_REFINE_PIECES_H

#include <stdint.h>

#include "lib/base/error.h"
#include "lib/graph/graph.h"

/* Vertex v is in piece_of[v], which is below `pieces`. Piece p becomes 2 * p
 * and 2 * p + 1, of which the first has the odd vertex. */
int ta_pieces_halve(const struct ta_graph *graph, uint32_t *piece_of,
                    uint32_t pieces, struct ta_error *err);

#endif
