/* topoaware-cpus [XML]: send this node's CPUs, in hardware order, to descriptor
 * 0 as an array of struct ta_cpu. It keeps hwloc out of slurmstepd. */
#include <unistd.h>

#include "lib/base/file.h"
#include "lib/binding/hardware.h"

int main(int argc, char **argv)
{
    struct ta_hardware *hardware =
        ta_hardware_load(argc > 1 ? argv[1] : NULL, NULL);
    int status = !hardware ||
                 ta_file_write_all(STDIN_FILENO, hardware->cpus,
                                   hardware->count * sizeof(*hardware->cpus));

    ta_hardware_destroy(hardware);
    return status;
}
