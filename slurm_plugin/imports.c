#include "slurm_plugin/imports.h"

#include <link.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

struct relocations {
    const Elf64_Rela *entries;
    size_t bytes;
};

struct executable {
    uintptr_t base;
    uintptr_t locked_start; /* the pages made read-only after loading */
    uintptr_t locked_end;
    const Elf64_Dyn *dynamic;
    const Elf64_Sym *symbols;
    const char *names;
    struct relocations calls;
    struct relocations data; /* also holds the calls of -fno-plt code */
};

static void *pointer_to(uintptr_t address)
{
    return (void *)address; /* NOLINT(performance-no-int-to-ptr) */
}

static uintptr_t page_of(uintptr_t address)
{
    return address - address % (uintptr_t)sysconf(_SC_PAGESIZE);
}

/* Does the object hold the address? */
static bool read_headers(const struct dl_phdr_info *object, uintptr_t address,
                         struct executable *program)
{
    bool holds = false;

    program->base = object->dlpi_addr;
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *header = &object->dlpi_phdr[i];
        uintptr_t start = program->base + header->p_vaddr;

        if (header->p_type == PT_LOAD)
            holds |= address - start < header->p_memsz;
        if (header->p_type == PT_DYNAMIC)
            program->dynamic = pointer_to(start);
        if (header->p_type == PT_GNU_RELRO) {
            program->locked_start = page_of(start);
            program->locked_end = page_of(start + header->p_memsz);
        }
    }
    return holds;
}

static void read_tables(struct executable *program)
{
    for (const Elf64_Dyn *entry = program->dynamic; entry->d_tag; entry++) {
        uintptr_t value = entry->d_un.d_val;
        /* Some loaders add the base to these addresses, and some do not. */
        void *table =
            pointer_to(value < program->base ? program->base + value : value);

        if (entry->d_tag == DT_SYMTAB)
            program->symbols = table;
        else if (entry->d_tag == DT_STRTAB)
            program->names = table;
        else if (entry->d_tag == DT_JMPREL)
            program->calls.entries = table;
        else if (entry->d_tag == DT_PLTRELSZ)
            program->calls.bytes = value;
        else if (entry->d_tag == DT_RELA)
            program->data.entries = table;
        else if (entry->d_tag == DT_RELASZ)
            program->data.bytes = value;
    }
}

static bool write_slot(const struct executable *program, uintptr_t slot,
                       void (*stand_in)(void))
{
    bool locked = slot >= program->locked_start && slot < program->locked_end;
    void *page = pointer_to(page_of(slot));

    if (locked && mprotect(page, 1, PROT_READ | PROT_WRITE))
        return false;
    memcpy(pointer_to(slot), &stand_in, sizeof(stand_in));
    if (locked)
        mprotect(page, 1, PROT_READ);
    return true;
}

static bool redirect_in(const struct executable *program,
                        struct relocations table, const char *name,
                        void (*stand_in)(void))
{
    size_t count = table.entries ? table.bytes / sizeof(*table.entries) : 0;
    bool done = false;

    for (size_t i = 0; i < count; i++) {
        const Elf64_Rela *entry = &table.entries[i];
        size_t number = ELF64_R_SYM(entry->r_info);
        const Elf64_Sym *symbol = &program->symbols[number];

        if (number != 0 && symbol->st_shndx == SHN_UNDEF &&
            strcmp(program->names + symbol->st_name, name) == 0)
            done |=
                write_slot(program, program->base + entry->r_offset, stand_in);
    }
    return done;
}

struct redirection {
    const char *name;
    void (*stand_in)(void);
    const char *library; /* a part of its path; NULL for the executable */
    bool done;
};

static int visit(struct dl_phdr_info *object, size_t size, void *context)
{
    struct redirection *wish = context;
    struct executable program = {0};

    (void)size;
    if (wish->library && !strstr(object->dlpi_name, wish->library))
        return 0;
    /* The plugin's own import must go on leading to the real function. */
    if (!read_headers(object, (uintptr_t)wish->stand_in, &program) &&
        program.dynamic)
        read_tables(&program);
    if (sizeof(void *) == sizeof(Elf64_Addr) && program.symbols &&
        program.names) {
        wish->done |=
            redirect_in(&program, program.calls, wish->name, wish->stand_in);
        wish->done |=
            redirect_in(&program, program.data, wish->name, wish->stand_in);
    }
    return !wish->library; /* The executable comes first. */
}

static bool redirect(struct redirection wish)
{
    dl_iterate_phdr(visit, &wish);
    return wish.done;
}

bool ta_imports_redirect(const char *name, void (*stand_in)(void))
{
    return redirect((struct redirection){name, stand_in, NULL, false});
}

bool ta_imports_redirect_all(const char *name, void (*stand_in)(void))
{
    return ta_imports_redirect_in("", name, stand_in);
}

bool ta_imports_redirect_in(const char *library, const char *name,
                            void (*stand_in)(void))
{
    return redirect((struct redirection){name, stand_in, library, false});
}
