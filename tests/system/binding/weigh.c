/* weigh PROFILE RANK...: print the profile, with these ranks as heavy ones. */
#include <stdio.h>
#include <stdlib.h>

#include "lib/base/alloc.h"
#include "lib/profile/encoding.h"
#include "lib/profile/load.h"

#define LIGHT_BYTES 100000000
#define HEAVY_BYTES 900000000

int main(int argc, char **argv)
{
    struct ta_profile *profile =
        argc > 1 ? ta_profile_load(argv[1], 0, NULL, NULL) : NULL;
    uint64_t *memory =
        profile ? ta_alloc(profile->ranks, sizeof(*memory), NULL) : NULL;
    struct ta_buffer bytes = {0};

    if (!memory || !profile->ranks)
        return EXIT_FAILURE;
    profile->loads.use[TA_RESOURCE_MEMORY] = memory;
    for (uint32_t r = 0; r < profile->ranks; r++)
        memory[r] = LIGHT_BYTES;
    for (int i = 2; i < argc; i++)
        memory[strtoul(argv[i], NULL, 10) % profile->ranks] = HEAVY_BYTES;
    bool failed = ta_profile_encode(profile, &bytes, NULL) ||
                  fwrite(bytes.data, 1, bytes.size, stdout) != bytes.size;

    ta_buffer_clear(&bytes);
    ta_profile_destroy(profile);
    return failed;
}
