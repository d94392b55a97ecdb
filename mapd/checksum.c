#include "mapd/checksum.h"

#include <string.h>
#include <unistd.h>

#include "lib/base/file.h"

static struct ta_hash checksum_of(const struct ta_hash *key,
                                  const void *content, size_t size)
{
    struct ta_hash both[] = {*key, ta_hash_of(content, size)};

    return ta_hash_of(both, sizeof(both));
}

int checksum_write(int fd, const struct ta_hash *key, const void *content,
                   size_t size)
{
    struct ta_hash checksum = checksum_of(key, content, size);

    if (ta_file_write_all(fd, content, size) == 0 &&
        ta_file_write_all(fd, &checksum, CHECKSUM_BYTES) == 0)
        return 0;
    /* If even this fails, readers reject the file by its checksum. */
    (void)!ftruncate(fd, 0);
    return -1;
}

bool checksum_matches(const struct ta_hash *key, const void *file, size_t size)
{
    if (size < CHECKSUM_BYTES)
        return false;
    struct ta_hash checksum = checksum_of(key, file, size - CHECKSUM_BYTES);

    return memcmp(&checksum, (const char *)file + size - CHECKSUM_BYTES,
                  CHECKSUM_BYTES) == 0;
}
