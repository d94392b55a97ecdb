#include "lib/profile/formats/columns.h"

#include <ctype.h>
#include <string.h>

#include "lib/base/alloc.h"

#define LONGEST_WORD 32

enum {
    FROM = 1 << 0,
    TO = 1 << 1,
    SENT = 1 << 2,
    RECEIVED = 1 << 3,
    RANK = 1 << 4,
    NODE = 1 << 5,
    SELF = 1 << 6,
    PEER = 1 << 7,
    BYTES = 1 << 8,
    VOLUME = 1 << 9,
    SIZE = 1 << 10,
    MESSAGES = 1 << 11,
    COUNT = 1 << 12,
    TOTAL = 1 << 13,
    EACH = 1 << 14,
    FILLER = 1 << 15,
    FOREIGN = 1 << 16,
};

static const struct term {
    const char *words;
    unsigned meaning;
    double unit_bytes;
} terms[] = {
    {"from src source sender origin", FROM, 0},
    {"to dst dest destination target tgt receiver recipient", TO, 0},
    {"send sent sending snd tx", SENT, 0},
    {"recv recvd receive received receiving rcv rcvd rx", RECEIVED, 0},
    {"rank ranks pe proc process processor task id", RANK, 0},
    {"node vertex", NODE, 0},
    {"i u row myrank self local", SELF, 0},
    {"j v col column peer partner neighbor neighbour remote", PEER, 0},
    {"b byte bytes", BYTES, 1},
    {"kb kbyte kbytes kilobytes", BYTES, 1e3},
    {"mb mbyte mbytes megabytes", BYTES, 1e6},
    {"gb gbyte gbytes gigabytes", BYTES, 1e9},
    {"tb tbyte tbytes terabytes", BYTES, 1e12},
    {"kib kibibytes", BYTES, 0x1p10},
    {"mib mebibytes", BYTES, 0x1p20},
    {"gib gibibytes", BYTES, 0x1p30},
    {"tib tebibytes", BYTES, 0x1p40},
    {"w weight weights volume volumes vol amount amounts traffic data payload "
     "value values val",
     VOLUME, 0},
    {"size sizes length len", SIZE, 0},
    {"message messages msg msgs sends transfers", MESSAGES, 0},
    {"n count counts cnt calls num number", COUNT, 0},
    {"total tot sum", TOTAL, 0},
    {"per each avg average mean", EACH, 0},
    {"of in all are the mpi world comm communication matrix unit units "
     "transferred exchanged",
     FILLER, 0},
};

struct sense {
    unsigned meanings;
    unsigned first_end; /* FROM or TO, whichever came first */
    double unit_bytes;
};

static const struct term *find_term(struct ta_span text)
{
    char wanted[LONGEST_WORD + 1];

    for (size_t i = 0; i < text.size; i++)
        wanted[i] = (char)(text.at[i] | 0x20);
    wanted[text.size] = '\0';
    for (size_t t = 0; t < TA_COUNT(terms); t++)
        for (const char *at = terms[t].words; (at = strstr(at, wanted)); at++)
            if ((at == terms[t].words || at[-1] == ' ') && at[text.size] <= ' ')
                return &terms[t];
    return NULL;
}

static void add_term(struct sense *sense, const struct term *term)
{
    sense->meanings |= term->meaning;
    if (!sense->first_end)
        sense->first_end = term->meaning & (FROM | TO);
    if (term->unit_bytes > sense->unit_bytes)
        sense->unit_bytes = term->unit_bytes;
}

/* Part a run of letters into terms, each as long as can be. Of single letters
 * only a leading n joins others, or most words would fall apart into terms. */
static void add_letters(struct sense *sense, struct ta_span run)
{
    struct sense with = *sense;

    for (size_t at = 0; at < run.size;) {
        const struct term *term = NULL;
        size_t least =
            run.size == 1 || (!at && (*run.at | 0x20) == 'n') ? 1 : 2;
        size_t size = run.size <= LONGEST_WORD ? run.size - at : 0;

        while (size >= least &&
               !(term = find_term((struct ta_span){run.at + at, size})))
            size--;
        if (!term) {
            sense->meanings |= FOREIGN;
            return;
        }
        add_term(&with, term);
        at += size;
    }
    *sense = with;
}

static bool is_letter(char c)
{
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}

static struct sense sense_of(struct ta_span text)
{
    struct sense sense = {0};

    for (size_t i = 0; i < text.size;) {
        size_t size = 0;

        while (i + size < text.size && is_letter(text.at[i + size]))
            size++;
        if (size)
            add_letters(&sense, (struct ta_span){text.at + i, size});
        else if (text.at[i] == '/' && (sense.meanings & BYTES))
            sense.meanings |= EACH;
        else if (isdigit((unsigned char)text.at[i]) || text.at[i] == '%' ||
                 (text.at[i] & 0x80))
            sense.meanings |= FOREIGN;
        i += size ? size : 1;
    }
    return sense;
}

static void name_bytes(struct ta_column_name *name, unsigned has)
{
    name->per_message =
        (has & EACH) || ((has & SIZE) && (has & MESSAGES) && !(has & TOTAL));
    name->maybe_per_message = (has & (SIZE | MESSAGES)) && !(has & TOTAL);
    name->received = has & RECEIVED;
    name->column = TA_COLUMN_BYTES;
    name->strength = 1 + 8 * !name->per_message + 4 * !!(has & BYTES) +
                     2 * !name->received + !!(has & TOTAL);
}

static void name_rank(struct ta_column_name *name, unsigned has)
{
    bool from = has & (FROM | SENT);
    bool to = has & (TO | RECEIVED);

    if (from && to)
        return;
    if (from || to) {
        name->column = from ? TA_COLUMN_FROM : TA_COLUMN_TO;
        name->strength = has & NODE ? 2 : has & (FROM | TO | RANK) ? 4 : 3;
    } else if ((has & (SELF | PEER | RANK)) && !(has & NODE)) {
        name->column = has & PEER ? TA_COLUMN_TO : TA_COLUMN_FROM;
        name->strength = 1;
        name->undirected = true;
    }
}

struct ta_column_name ta_column_name(struct ta_span text)
{
    struct sense sense = sense_of(text);
    unsigned has = sense.meanings;
    struct ta_column_name name = {.column = TA_COLUMNS,
                                  .unit_bytes = sense.unit_bytes,
                                  .known = !(has & FOREIGN),
                                  .receiver_first = sense.first_end == TO};
    bool of_rank = has & (FROM | TO | RANK | NODE | SELF | PEER);
    bool amount = has & (BYTES | VOLUME | SIZE);
    bool count = has & (MESSAGES | COUNT);

    if (!name.known || (of_rank && (amount || count)) ||
        ta_span_is(text, "id") || ta_span_is(text, "b"))
        return name;
    if (amount && ((has & BYTES) || !(has & COUNT))) {
        name_bytes(&name, has);
    } else if (count && !amount && !(has & EACH)) {
        name.column = TA_COLUMN_MESSAGES;
        name.strength = 1 + 2 * !!(has & MESSAGES) + !(has & RECEIVED);
    } else if (!amount && !count && !(has & (TOTAL | EACH))) {
        name_rank(&name, has);
    }
    return name;
}

struct ta_column_name ta_column_name_among(struct ta_span text, unsigned count)
{
    return text.size == 1 && count > TA_COLUMNS + 1
               ? (struct ta_column_name){.column = TA_COLUMNS}
               : ta_column_name(text);
}

/* The strongest name for a column. */
static int choose(const struct ta_span *names, enum ta_column column,
                  struct ta_columns *columns, struct ta_column_name *best,
                  struct ta_error *err)
{
    unsigned rival = 0;

    *best = (struct ta_column_name){0};
    for (unsigned i = 0; i < columns->width; i++) {
        struct ta_column_name name =
            ta_column_name_among(names[i], columns->width);

        if (name.column != column || name.strength < best->strength)
            continue;
        rival = name.strength == best->strength ? columns->at[column] : 0;
        columns->at[column] = i + 1;
        *best = name;
    }
    if (rival)
        return TA_FAIL(err, TA_EINPUT, "'%.*s' and '%.*s' name the same thing",
                       TA_SPAN_ARGS(names[rival - 1]),
                       TA_SPAN_ARGS(names[columns->at[column] - 1]));
    if (!columns->at[column] && column <= TA_COLUMN_TO)
        return TA_FAIL(err, TA_EINPUT, "no column is named as the %s rank",
                       column == TA_COLUMN_FROM ? "sending" : "receiving");
    return 0;
}

int ta_columns_choose(const struct ta_span *names, unsigned count,
                      struct ta_columns *columns, struct ta_error *err)
{
    struct ta_column_name best[TA_COLUMNS];
    const struct ta_column_name *bytes = &best[TA_COLUMN_BYTES];

    *columns = (struct ta_columns){.width = count};
    for (enum ta_column c = 0; c < TA_COLUMNS; c++)
        if (choose(names, c, columns, &best[c], err))
            return -1;
    if (!columns->at[TA_COLUMN_BYTES])
        return 0;
    struct ta_span name = names[columns->at[TA_COLUMN_BYTES] - 1];
    bool counted = columns->at[TA_COLUMN_MESSAGES];

    if (bytes->received &&
        (best[TA_COLUMN_FROM].undirected || best[TA_COLUMN_TO].undirected))
        return TA_FAIL(err, TA_EINPUT, "'%.*s' leaves open which rank sent",
                       TA_SPAN_ARGS(name));
    if (bytes->maybe_per_message && !bytes->per_message && counted)
        return TA_FAIL(err, TA_EINPUT,
                       "'%.*s' may be all the bytes, or bytes-per-message",
                       TA_SPAN_ARGS(name));
    if (bytes->per_message && !counted && (sense_of(name).meanings & EACH))
        return TA_FAIL(err, TA_EINPUT, "'%.*s' needs a column of messages",
                       TA_SPAN_ARGS(name));
    columns->unit_bytes = bytes->unit_bytes;
    columns->per_message = bytes->per_message && counted;
    return 0;
}
