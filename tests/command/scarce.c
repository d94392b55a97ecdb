/* Preloaded, this fails allocation number FAIL_ALLOCATION, and at exit writes
 * how many there were to the file ALLOCATIONS. */
#include <errno.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

void *libc_malloc(size_t size) __asm__("__libc_malloc");
void *libc_calloc(size_t count, size_t size) __asm__("__libc_calloc");
void *libc_realloc(void *old, size_t size) __asm__("__libc_realloc");

static atomic_long made;

static bool fails(void)
{
    const char *number = getenv("FAIL_ALLOCATION");

    if (++made != (number ? strtol(number, NULL, 10) : 0))
        return false;
    errno = ENOMEM;
    return true;
}

void *malloc(size_t size)
{
    return fails() ? NULL : libc_malloc(size);
}

void *calloc(size_t count, size_t size)
{
    return fails() ? NULL : libc_calloc(count, size);
}

void *realloc(void *old, size_t size)
{
    return fails() ? NULL : libc_realloc(old, size);
}

__attribute__((destructor)) static void tell(void)
{
    long count = made;
    const char *path = getenv("ALLOCATIONS");
    FILE *file = path ? fopen(path, "w") : NULL;

    if (file) {
        fprintf(file, "%ld\n", count);
        fclose(file);
    }
}
