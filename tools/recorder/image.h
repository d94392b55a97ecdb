/* image.h - the dynamic symbols and references of a loaded ELF object. */
#ifndef TA_RECORDER_IMAGE_H
#define TA_RECORDER_IMAGE_H

#include <link.h>
#include <stdbool.h>
#include <stdint.h>

struct ta_image {
    const char *path; /* empty for the program */
    uintptr_t base;
    const ElfW(Phdr) * segments;
    size_t segment_count;
    ElfW(Sym) * symbols;
    const char *names;
    const uint32_t *gnu_hash;
    const Elf_Symndx *sysv_hash;
    struct {
        const ElfW(Rela) * list;
        size_t count;
    } relocations[2]; /* of data, and of the PLT */
};

/* A word in which the loader puts a symbol's address. */
struct ta_reference {
    const char *name;
    bool weak;
    uintptr_t *slot;
    intptr_t addend;
};

/* Visit each loaded object, the program first, until a visit returns nonzero.
 * Return that value. The visitor must not load a library. */
int ta_image_each(int (*visit)(const struct ta_image *image, void *context),
                  void *context);

/* Likewise for the image's references to symbols. */
int ta_image_each_reference(const struct ta_image *image,
                            int (*visit)(const struct ta_image *image,
                                         const struct ta_reference *reference,
                                         void *context),
                            void *context);

/* The image's own definition, or NULL. */
ElfW(Sym) * ta_image_find(const struct ta_image *image, const char *name);

/* Change a word of the image, even a read-only one, in this process alone.
 * On failure, return -1 and set errno. */
int ta_image_write(const struct ta_image *image, uintptr_t *word,
                   uintptr_t value);

#endif
