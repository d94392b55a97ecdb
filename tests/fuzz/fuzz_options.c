/* A command line, one word a line; and any text as a JSON string. */
#include "tests/fuzz/fuzz.h"

#include <stdlib.h>
#include <string.h>

#include "lib/placement/ranks.h"
#include "lib/text/json.h"
#include "lib/text/options.h"

#define MOST_WORDS 128
#define RANKS 64

static void check_json(const char *text)
{
    struct ta_json json = {0};
    struct ta_buffer out = {0};

    ta_json_open_object(&json, NULL);
    ta_json_put_string(&json, text, text);
    if (ta_json_print(&json, TA_JSON_ONE_LINE, &out, NULL))
        abort();
    struct ta_json_value *root = ta_json_parse(out.data, out.size, "", NULL);

    if (!root)
        abort();
    ta_json_destroy(root);
    ta_buffer_clear(&out);
}

static void check_options(char *line)
{
    bool flag = false;
    const char *pins = "";
    struct ta_option_list list = {0};
    unsigned count = 1;
    double real = 0;
    const struct ta_option options[] = {
        {"flag", NULL, "", .flag = &flag, .letter = 'f'},
        {"pin", "RANKS", "", .text = &pins, .letter = 'p'},
        {"set", "S", "", .list = &list},
        {"count", "N", "", .count = &count, .min = 1, .max = 9},
        {"real", "X", "", .real = &real},
        {0},
    };
    const struct ta_usage usage = {.options = options, .max_operands = 3};
    char *argv[MOST_WORDS + 1] = {0};
    bool marked[RANKS] = {0};
    int argc = 0;

    while (line && argc < MOST_WORDS)
        argv[argc++] = strsep(&line, "\n");
    if (ta_options_parse(&usage, argc, argv, NULL) > usage.max_operands ||
        count < 1 || count > 9 || real < 0)
        abort();
    ta_ranks_mark(pins, RANKS, marked, NULL);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = strndup((const char *)data, size);

    if (!text)
        return 0;
    check_json(text);
    check_options(text);
    free(text);
    return 0;
}
