#include "slurm_plugin/env.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Slurm and Linux both refuse an environment string of 128 KiB. */
#define PIECE_BYTES 100000

struct ta_env_name ta_env_numbered(const char *name, unsigned number)
{
    struct ta_env_name result;

    snprintf(result.text, sizeof(result.text), "%.100s_%u", name, number);
    return result;
}

struct ta_env_name ta_env_of_group(const char *name, unsigned group)
{
    struct ta_env_name result;

    snprintf(result.text, sizeof(result.text), "%.100s_HET_GROUP_%u", name,
             group);
    return result;
}

const char *ta_env_get(spank_t remote, const char *name)
{
    size_t size = strlen(name);
    char **entry = NULL;

    if (!remote)
        return getenv(name);
    if (spank_get_item(remote, S_JOB_ENV, &entry) != ESPANK_SUCCESS)
        return NULL;
    for (; entry && *entry; entry++)
        if (strncmp(*entry, name, size) == 0 && (*entry)[size] == '=')
            return *entry + size + 1;
    return NULL;
}

bool ta_env_set(spank_t remote, const char *name, const char *value)
{
    if (remote)
        return (value ? spank_setenv(remote, name, value, 1)
                      : spank_unsetenv(remote, name)) == ESPANK_SUCCESS;
    return (value ? setenv(name, value, 1) : unsetenv(name)) == 0;
}

void ta_env_unset_all(const char *prefix)
{
    size_t size = strlen(prefix);

    for (size_t i = 0; environ && environ[i];) {
        const char *entry = environ[i];

        if (strncmp(entry, prefix, size) == 0) {
            char *name = strndup(entry, strcspn(entry, "="));

            if (name)
                unsetenv(name);
            free(name);
        }
        if (environ[i] == entry)
            i++;
    }
}

bool ta_env_send(const char *name, const char *text)
{
    size_t size = strlen(text);
    bool sent = true;

    for (size_t at = 0; sent && at < size; at += PIECE_BYTES) {
        char *piece = strndup(text + at, PIECE_BYTES);

        sent = piece &&
               ta_env_set(NULL, ta_env_numbered(name, at / PIECE_BYTES).text,
                          piece);
        free(piece);
    }
    if (!sent)
        ta_env_unset_all(name);
    return sent;
}

bool ta_env_receive(spank_t remote, const char *name, struct ta_buffer *out)
{
    for (unsigned number = 0;; number++) {
        struct ta_env_name piece_name = ta_env_numbered(name, number);
        const char *piece = ta_env_get(remote, piece_name.text);

        if (!piece)
            return number > 0 && ta_buffer_check(out, NULL) == 0;
        ta_buffer_puts(out, piece);
        ta_env_set(remote, piece_name.text, NULL);
    }
}
