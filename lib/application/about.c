#include "lib/application/about.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* What does not fit is dropped, alike for a recording and a later run. */
static void append(char *text, const char *more, size_t size)
{
    size_t used = strlen(text);

    snprintf(text + used, TA_MAX_ARGUMENT_BYTES - used, "%.*s", (int)size,
             more);
}

static void append_quoted(char *text, const char *word)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyz0123456789"
                                "ABCDEFGHIJKLMNOPQRSTUVWXYZ_-+=.,/:@%";
    bool quote = !*word || word[strspn(word, plain)];

    append(text, "'", quote);
    while (*word) {
        size_t run = strcspn(word, "'");

        append(text, run ? word : "'\\''", run ? run : 4);
        word += run ? run : 1;
    }
    append(text, "'", quote);
}

/* End text in an FNV-1a hash of all words, so that commands that differ only
 * past the cut still get different texts. */
static void mark_cut(char *text, char *const *words)
{
    uint64_t hash = 0xcbf29ce484222325ULL;
    size_t room = sizeof("...") + 2 * sizeof(hash);

    for (; *words; words++)
        for (size_t i = 0, size = strlen(*words); i <= size; i++)
            hash = (hash ^ (unsigned char)(*words)[i]) * 0x100000001b3ULL;
    snprintf(text + TA_MAX_ARGUMENT_BYTES - room, room, "...%016" PRIx64, hash);
}

void ta_about_set_command(struct ta_about *about, char *const *argv)
{
    about->executable[0] = about->arguments[0] = '\0';
    about->has_arguments = argv && argv[0];
    if (!about->has_arguments)
        return;
    const char *slash = strrchr(argv[0], '/');

    snprintf(about->executable, sizeof(about->executable), "%s",
             slash ? slash + 1 : argv[0]);
    for (size_t i = 1; argv[i]; i++) {
        append(about->arguments, " ", i > 1);
        append_quoted(about->arguments, argv[i]);
    }
    if (strlen(about->arguments) == TA_MAX_ARGUMENT_BYTES - 1)
        mark_cut(about->arguments, argv + 1);
}
