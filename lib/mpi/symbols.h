/* symbols.h - what a shared library's file exports, read without loading it. */
#ifndef TA_MPI_SYMBOLS_H
#define TA_MPI_SYMBOLS_H

#include <link.h>
#include <stdbool.h>
#include <stddef.h>

struct ta_symbols {
    char *file; /* mapped */
    size_t file_bytes;
    const ElfW(Sym) * table;
    size_t count;
    const char *names;
    size_t names_bytes;
};

/* A file that is unreadable, damaged or for another machine has no symbols. */
void ta_symbols_open(struct ta_symbols *symbols, const char *path);
void ta_symbols_close(struct ta_symbols *symbols);

bool ta_symbols_define(const struct ta_symbols *symbols, const char *name);
/* Does it take from another file a symbol whose name starts so? */
bool ta_symbols_import(const struct ta_symbols *symbols, const char *prefix);

#endif
