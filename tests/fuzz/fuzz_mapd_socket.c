/* Whatever a client sends, mapd must end up holding nothing for it. */
#include "tests/fuzz/fuzz.h"
#include "tests/mapd/rig.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static struct server server;

    rig_open(&server);
    if (!rig_serve(&server, data, size < 65536 ? size : 65536))
        abort();
    rig_close(&server);
    return 0;
}
