#include "lib/mpi/symbols.h"

#include <fcntl.h>
#include <stdalign.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* NULL unless it lies within the file and is aligned. */
static const void *part(const struct ta_symbols *symbols, size_t offset,
                        size_t bytes, size_t alignment)
{
    if (offset > symbols->file_bytes || bytes > symbols->file_bytes - offset ||
        offset % alignment)
        return NULL;
    return symbols->file + offset;
}

static void find_table(struct ta_symbols *symbols)
{
    const ElfW(Ehdr) *header = part(symbols, 0, sizeof(*header), 1);

    if (!header || memcmp(header->e_ident, ELFMAG, SELFMAG) != 0 ||
        header->e_shentsize != sizeof(ElfW(Shdr)))
        return;
    const ElfW(Shdr) *sections =
        part(symbols, header->e_shoff, header->e_shnum * sizeof(*sections),
             alignof(ElfW(Shdr)));

    for (size_t i = 0; sections && i < header->e_shnum; i++) {
        const ElfW(Shdr) *table = &sections[i];

        if (table->sh_type != SHT_DYNSYM || table->sh_link >= header->e_shnum)
            continue;
        const ElfW(Shdr) *names = &sections[table->sh_link];

        symbols->table =
            part(symbols, table->sh_offset, table->sh_size, alignof(ElfW(Sym)));
        symbols->names = part(symbols, names->sh_offset, names->sh_size, 1);
        symbols->names_bytes = names->sh_size;
        if (symbols->table && symbols->names)
            symbols->count = table->sh_size / sizeof(*symbols->table);
        return;
    }
}

void ta_symbols_open(struct ta_symbols *symbols, const char *path)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    struct stat status;

    *symbols = (struct ta_symbols){0};
    if (fd < 0)
        return;
    void *file = fstat(fd, &status) ? MAP_FAILED
                                    : mmap(NULL, status.st_size, PROT_READ,
                                           MAP_PRIVATE, fd, 0);

    close(fd);
    if (file == MAP_FAILED)
        return;
    symbols->file = file;
    symbols->file_bytes = status.st_size;
    find_table(symbols);
}

void ta_symbols_close(struct ta_symbols *symbols)
{
    if (symbols->file)
        munmap(symbols->file, symbols->file_bytes);
}

static bool has(const struct ta_symbols *symbols, bool defined,
                const char *name, size_t bytes)
{
    for (size_t i = 0; i < symbols->count; i++) {
        const ElfW(Sym) *symbol = &symbols->table[i];

        if ((symbol->st_shndx != SHN_UNDEF) == defined &&
            symbol->st_name + bytes <= symbols->names_bytes &&
            memcmp(symbols->names + symbol->st_name, name, bytes) == 0)
            return true;
    }
    return false;
}

bool ta_symbols_define(const struct ta_symbols *symbols, const char *name)
{
    return has(symbols, true, name, strlen(name) + 1);
}

bool ta_symbols_import(const struct ta_symbols *symbols, const char *prefix)
{
    return has(symbols, false, prefix, strlen(prefix));
}
