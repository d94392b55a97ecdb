#include "mapd/checksum.h"

#include <string.h>
#include <unistd.h>

#include "lib/base/file.h"

static struct ta_hash seal_of(const struct ta_hash *key, const void *content,
                              size_t size)
{
    struct ta_hash both[] = {*key, ta_hash_of(content, size)};

    return ta_hash_of(both, sizeof(both));
}

int seal_write(int fd, const struct ta_hash *key, const void *content,
               size_t size)
{
    struct ta_hash seal = seal_of(key, content, size);

    if (ta_file_write_all(fd, content, size) == 0 &&
        ta_file_write_all(fd, &seal, SEAL_BYTES) == 0)
        return 0;
    /* If even this fails, the missing seal gives the file away. */
    (void)!ftruncate(fd, 0);
    return -1;
}

bool seal_is_whole(const struct ta_hash *key, const void *file, size_t size)
{
    if (size < SEAL_BYTES)
        return false;
    struct ta_hash seal = seal_of(key, file, size - SEAL_BYTES);

    return memcmp(&seal, (const char *)file + size - SEAL_BYTES, SEAL_BYTES) ==
           0;
}
