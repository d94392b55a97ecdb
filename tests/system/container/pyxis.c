/* A plugin with the name and two options of pyxis. It starts no container. */
#include <slurm/spank.h>
#include <stddef.h>

SPANK_PLUGIN(pyxis, 1)

static int take(int value, const char *argument, int remote)
{
    (void)value;
    (void)argument;
    (void)remote;
    return 0;
}

/* Slurm refuses a plugin with no hook. */
int slurm_spank_init(spank_t spank, int ac, char **argv)
{
    (void)spank;
    (void)ac;
    (void)argv;
    return 0;
}

struct spank_option spank_options[] = {
    {"container-image", "IMAGE", "", 1, 0, take},
    {"container-mounts", "MOUNTS", "", 1, 0, take},
    SPANK_OPTIONS_TABLE_END,
};
