/* errand.h - work in the user's home, which may stall for ever. */
#ifndef TA_CHILD_ERRAND_H
#define TA_CHILD_ERRAND_H

#include <stdbool.h>

/* Call run on a thread, and wait for it so long at most. After false, context
 * still belongs to that thread. If there can be none, run is not called. */
bool errand_run(void *(*run)(void *), void *context, double wait_s);

#endif
