/* The tables are those of the System V ABI's "Dynamic Linking". All 64-bit
 * Linux machines that clusters use have relocations with addends. */
#include "tools/recorder/image.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

struct walk {
    int (*visit)(const struct ta_image *image, void *context);
    void *context;
};

static void *at(uintptr_t address)
{
    return (void *)address; /* NOLINT(performance-no-int-to-ptr) */
}

static void read_dynamic(struct ta_image *image, const ElfW(Dyn) * entry)
{
    for (; entry->d_tag != DT_NULL; entry++) {
        uintptr_t value = entry->d_un.d_val;
        /* The loader has added the base only where the section is writable. */
        void *table = at(value < image->base ? image->base + value : value);

        if (entry->d_tag == DT_SYMTAB)
            image->symbols = table;
        else if (entry->d_tag == DT_STRTAB)
            image->names = table;
        else if (entry->d_tag == DT_GNU_HASH)
            image->gnu_hash = table;
        else if (entry->d_tag == DT_HASH)
            image->sysv_hash = table;
        else if (entry->d_tag == DT_RELA)
            image->relocations[0].list = table;
        else if (entry->d_tag == DT_RELASZ)
            image->relocations[0].count = value / sizeof(ElfW(Rela));
        else if (entry->d_tag == DT_JMPREL)
            image->relocations[1].list = table;
        else if (entry->d_tag == DT_PLTRELSZ)
            image->relocations[1].count = value / sizeof(ElfW(Rela));
    }
}

static int visit_object(struct dl_phdr_info *object, size_t size, void *data)
{
    const struct walk *walk = data;
    struct ta_image image = {
        .path = object->dlpi_name,
        .base = object->dlpi_addr,
        .segments = object->dlpi_phdr,
        .segment_count = object->dlpi_phnum,
    };

    (void)size;
    for (size_t i = 0; i < image.segment_count; i++)
        if (image.segments[i].p_type == PT_DYNAMIC)
            read_dynamic(&image, at(image.base + image.segments[i].p_vaddr));
    return image.symbols && image.names ? walk->visit(&image, walk->context)
                                        : 0;
}

int ta_image_each(int (*visit)(const struct ta_image *image, void *context),
                  void *context)
{
    return dl_iterate_phdr(visit_object, &(struct walk){visit, context});
}

int ta_image_each_reference(const struct ta_image *image,
                            int (*visit)(const struct ta_image *image,
                                         const struct ta_reference *reference,
                                         void *context),
                            void *context)
{
    int status = 0;

    for (size_t table = 0; table < 2; table++) {
        const ElfW(Rela) *list = image->relocations[table].list;

        for (size_t i = 0; !status && i < image->relocations[table].count;
             i++) {
            size_t index = ELF64_R_SYM(list[i].r_info);

            if (index == STN_UNDEF)
                continue;
            const ElfW(Sym) *symbol = &image->symbols[index];
            struct ta_reference reference = {
                .name = image->names + symbol->st_name,
                .weak = ELF64_ST_BIND(symbol->st_info) == STB_WEAK,
                .slot = at(image->base + list[i].r_offset),
                .addend = list[i].r_addend,
            };

            status = visit(image, &reference, context);
        }
    }
    return status;
}

static bool is_definition(const struct ta_image *image, size_t index,
                          const char *name)
{
    return image->symbols[index].st_shndx != SHN_UNDEF &&
           strcmp(image->names + image->symbols[index].st_name, name) == 0;
}

/* The table has four words of header, a Bloom filter, the buckets, and a hash
 * for each symbol, whose lowest bit ends its bucket. */
static size_t find_by_gnu_hash(const struct ta_image *image, const char *name)
{
    uint32_t bucket_count = image->gnu_hash[0];
    uint32_t first_hashed = image->gnu_hash[1];
    size_t filter_bytes = image->gnu_hash[2] * sizeof(ElfW(Addr));
    const uint32_t *buckets =
        image->gnu_hash + 4 + filter_bytes / sizeof(uint32_t);
    const uint32_t *hashes = buckets + bucket_count;
    uint32_t hash = 5381;

    for (const char *c = name; *c; c++)
        hash = hash * 33 + (unsigned char)*c;
    size_t index = bucket_count ? buckets[hash % bucket_count] : STN_UNDEF;

    while (index != STN_UNDEF && !is_definition(image, index, name))
        index = hashes[index - first_hashed] & 1 ? STN_UNDEF : index + 1;
    return index;
}

/* The table has two words of header, the buckets, and a link for each symbol.
 */
static size_t find_by_sysv_hash(const struct ta_image *image, const char *name)
{
    size_t bucket_count = image->sysv_hash[0];
    const Elf_Symndx *buckets = image->sysv_hash + 2;
    uint32_t hash = 0;

    for (const char *c = name; *c; c++) {
        hash = (hash << 4) + (unsigned char)*c;
        hash = (hash ^ ((hash >> 24) & 0xf0)) & 0x0fffffff;
    }
    size_t index = bucket_count ? buckets[hash % bucket_count] : STN_UNDEF;

    while (index != STN_UNDEF && !is_definition(image, index, name))
        index = buckets[bucket_count + index];
    return index;
}

ElfW(Sym) * ta_image_find(const struct ta_image *image, const char *name)
{
    size_t index = STN_UNDEF;

    if (image->gnu_hash)
        index = find_by_gnu_hash(image, name);
    else if (image->sysv_hash)
        index = find_by_sysv_hash(image, name);
    return index == STN_UNDEF ? NULL : &image->symbols[index];
}

/* As the loader left it. It seals only whole pages of the RELRO segment. */
static int protection_of(const struct ta_image *image, uintptr_t address,
                         uintptr_t page_mask)
{
    int protection = PROT_READ;

    for (size_t i = 0; i < image->segment_count; i++) {
        const ElfW(Phdr) *segment = &image->segments[i];
        uintptr_t start = image->base + segment->p_vaddr;
        uintptr_t end = start + segment->p_memsz;

        if (segment->p_type == PT_GNU_RELRO && address >= (start & page_mask) &&
            address < (end & page_mask))
            return PROT_READ;
        if (segment->p_type == PT_LOAD && address >= start && address < end)
            protection |= (segment->p_flags & PF_W ? PROT_WRITE : 0) |
                          (segment->p_flags & PF_X ? PROT_EXEC : 0);
    }
    return protection;
}

int ta_image_write(const struct ta_image *image, uintptr_t *word,
                   uintptr_t value)
{
    size_t page_bytes = sysconf(_SC_PAGESIZE);
    void *page = at((uintptr_t)word & -page_bytes);
    int protection = protection_of(image, (uintptr_t)word, -page_bytes);
    bool sealed = !(protection & PROT_WRITE);

    /* The page stays executable if it was: another thread may be in it. */
    if (sealed && mprotect(page, page_bytes, protection | PROT_WRITE))
        return -1;
    *word = value;
    if (sealed)
        mprotect(page, page_bytes, protection);
    return 0;
}
