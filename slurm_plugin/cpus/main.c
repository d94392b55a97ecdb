/* topoaware-cpus [XML]: send this node's CPU numbers, in hardware order, to
 * descriptor 0 as native 32-bit integers. It keeps hwloc out of slurmstepd. */
#include <unistd.h>

#include "lib/base/file.h"
#include "lib/binding/hardware.h"

int main(int argc, char **argv)
{
    struct ta_hardware *hardware =
        ta_hardware_load(argc > 1 ? argv[1] : NULL, NULL);
    struct ta_buffer numbers = {0};

    for (uint32_t i = 0; hardware && i < hardware->count; i++)
        ta_buffer_add(&numbers, &hardware->cpus[i].number, sizeof(uint32_t));
    int status = !hardware || numbers.failed ||
                 ta_file_write_all(STDIN_FILENO, numbers.data, numbers.size);

    ta_buffer_clear(&numbers);
    ta_hardware_destroy(hardware);
    return status;
}
