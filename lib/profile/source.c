#include "lib/profile/source.h"

#include <stdio.h>
#include <string.h>

#include "lib/profile/choice.h"
#include "lib/profile/encoding.h"
#include "lib/profile/spec.h"

void ta_source_clear(struct ta_source *source)
{
    ta_buffer_clear(&source->bytes);
    ta_stored_close(source->stored);
    *source = (struct ta_source){0};
}

int ta_source_open(struct ta_source *source, const char *path, const char *name,
                   struct ta_error *err)
{
    *source = (struct ta_source){.stored = ta_stored_open(path, err)};
    if (!source->stored)
        return -1;
    snprintf(source->name, sizeof(source->name), "%s", name);
    source->hash = ta_stored_header(source->stored)->hash;
    source->about = ta_stored_header(source->stored)->about;
    return 0;
}

/* The source is given the shortest name that means this very profile. */
static int open_entry(struct ta_source *source,
                      const struct ta_store_entry *entry, uint32_t ranks,
                      const struct ta_command *command, struct ta_error *err)
{
    struct ta_store_entry usual;
    bool plain =
        !ta_choose_by_name(entry->name, ranks, NULL, &usual, NULL, NULL) &&
        usual.number == entry->number;

    if (ta_source_open(source, entry->path, plain ? entry->name : entry->label,
                       err))
        return -1;
    const struct ta_header *header = ta_stored_header(source->stored);

    source->arguments_differ =
        command && ta_arguments_differ(&header->about, command);
    return ta_spec_check_ranks(source->name, header->ranks, header->of_gpus,
                               ranks, err);
}

static int find(struct ta_source *source, const char *spec, uint32_t ranks,
                const struct ta_command *command, struct ta_error *err)
{
    struct ta_store_entry entry;

    if (!spec || !*spec)
        return ta_choose_by_command(command, ranks, &entry, err) ||
               open_entry(source, &entry, ranks, command, err);
    if (ta_spec_registered(spec, &entry) && entry.stored)
        return ta_choose_by_name(spec, ranks, command, &entry, NULL, err) ||
               open_entry(source, &entry, ranks, command, err);
    const char *slash = strrchr(spec, '/');

    snprintf(source->name, sizeof(source->name), "%s",
             slash && slash[1] ? slash + 1 : spec);
    if (ta_spec_read(spec, ranks, &source->bytes, NULL, err))
        return -1;
    source->hash = ta_hash_of(source->bytes.data, source->bytes.size);
    return 0;
}

int ta_source_find(struct ta_source *source, const char *spec, uint32_t ranks,
                   const struct ta_command *command, struct ta_error *err)
{
    *source = (struct ta_source){0};
    if (!find(source, spec, ranks, command, err))
        return 0;
    ta_source_clear(source);
    return -1;
}

int ta_source_read(struct ta_source *source, struct ta_error *err)
{
    if (!source->stored)
        return 0;
    if (ta_stored_read_body(source->stored, &source->bytes, err)) {
        ta_buffer_clear(&source->bytes);
        return -1;
    }
    ta_stored_close(source->stored);
    source->stored = NULL;
    return 0;
}

int ta_source_join(struct ta_source *source, struct ta_source *other,
                   struct ta_error *err)
{
    bool failed = ta_source_read(source, err) || ta_source_read(other, err) ||
                  ta_profile_encode_other(&source->bytes, &other->bytes, err);

    if (!failed) {
        source->hash = ta_hash_of(source->bytes.data, source->bytes.size);
        if (other->about.created_s > source->about.created_s)
            source->about.created_s = other->about.created_s;
    }
    ta_source_clear(other);
    return failed ? -1 : 0;
}

int ta_source_blank(struct ta_source *source, uint32_t ranks,
                    struct ta_error *err)
{
    struct ta_profile *profile = ta_profile_create(ranks, err);

    *source = (struct ta_source){0};
    int status = profile ? ta_profile_encode(profile, &source->bytes, err) : -1;

    if (!status)
        source->hash = ta_hash_of(source->bytes.data, source->bytes.size);
    ta_profile_destroy(profile);
    return status;
}
