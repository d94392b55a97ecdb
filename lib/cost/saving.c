#include "lib/cost/saving.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "lib/application/about.h"
#include "lib/cost/accept.h"
#include "lib/text/units.h"

/* A long run is mentioned if its ratio differs by this much. */
#define NOTABLE_DIFFERENCE 0.05
/* A change by less than this part is printed as 0%. */
#define UNSEEN 5e-4

TA_PRINTF(2, 3)
static void add(struct ta_words *words, const char *format, ...)
{
    size_t used = strlen(words->text);
    va_list args;

    va_start(args, format);
    vsnprintf(words->text + used, sizeof(words->text) - used, format, args);
    va_end(args);
}

struct ta_saving ta_saving_of(const struct ta_score *before,
                              const struct ta_score *after)
{
    const struct ta_forecast *forecast = &after->forecast;
    double before_s = before->forecast.seconds;
    struct ta_saving saving = {0};

    if (!forecast->priced || before_s <= 0)
        return saving;
    saving.share = 1 - forecast->seconds / before_s;
    if (forecast->run_s > 0) {
        saving.seconds =
            (saving.share < 1 ? saving.share : 1) *
            (before_s < forecast->mpi_s ? before_s : forecast->mpi_s);
        saving.share_of_run = saving.seconds / forecast->run_s;
    }
    return saving;
}

const char *ta_saving_guesses(const struct ta_forecast *forecast)
{
    if (forecast->guesses_bandwidth)
        return "bandwidths";
    return forecast->guesses_latency ? "latencies" : NULL;
}

static void add_run(struct ta_words *words, struct ta_saving saving)
{
    double percent = 100 * fabs(saving.share_of_run);

    add(words, "%s %s, ", saving.seconds > 0 ? "saves" : "costs",
        ta_units_seconds(fabs(saving.seconds)).text);
    if (percent < 0.1)
        add(words, "under 0.1%%");
    else
        add(words, "%.*f%%", percent < 9.95, percent);
    add(words, " of the recorded run");
}

/* The long run decides whether an order is taken. */
static bool long_run_differs(double ratio, double long_run_ratio)
{
    return fabs(ratio - long_run_ratio) >= NOTABLE_DIFFERENCE ||
           (ratio > 1 - TA_LEAST_GAIN) != (long_run_ratio > 1 - TA_LEAST_GAIN);
}

struct ta_words ta_saving_time(const struct ta_score *before,
                               const struct ta_score *after)
{
    const struct ta_forecast *forecast = &after->forecast;
    struct ta_saving saving = ta_saving_of(before, after);
    struct ta_quantity change = ta_units_change(1, 1 - saving.share);
    struct ta_words remarks = {""};
    struct ta_words words = {""};

    if (!forecast->priced)
        return words;
    if (saving.seconds != 0 && strcmp(change.text, "0%") != 0) {
        add(&remarks, ", ");
        add_run(&remarks, saving);
    }
    if (long_run_differs(1 - saving.share, forecast->long_run_ratio))
        add(&remarks, ", %s in a long run",
            ta_units_change(1, forecast->long_run_ratio).text);
    if (ta_saving_guesses(forecast))
        add(&remarks, ", by guessed %s", ta_saving_guesses(forecast));
    add(&words, "communication time %s", change.text);
    if (*remarks.text)
        add(&words, " (%s)", remarks.text + strlen(", "));
    return words;
}

static struct ta_words word_bytes(struct ta_credit credit)
{
    struct ta_words words = {""};

    add(&words, "hop-bytes %s, busiest link %s",
        ta_units_change(credit.hop_bytes[0], credit.hop_bytes[1]).text,
        ta_units_change(credit.busiest_s[0], credit.busiest_s[1]).text);
    return words;
}

static struct ta_credit of_all_pairs(const struct ta_score *before,
                                     const struct ta_score *after)
{
    return (struct ta_credit){{before->hop_bytes, after->hop_bytes},
                              {before->max_congestion, after->max_congestion}};
}

/* Where guessed pairs gain nothing, leaving them out could only flatter. */
static bool owes_to_guess(const struct ta_score *before,
                          const struct ta_score *after)
{
    const struct ta_forecast *old = &before->forecast;
    const struct ta_forecast *new = &after->forecast;

    return new->guesses_pairs &&
           (before->hop_bytes - after->hop_bytes >
                old->exact_hop_bytes - new->exact_hop_bytes +
                    UNSEEN * before->hop_bytes ||
            before->max_congestion - after->max_congestion >
                old->exact_congestion - new->exact_congestion +
                    UNSEEN * before->max_congestion);
}

struct ta_credit ta_saving_credit(const struct ta_score *before,
                                  const struct ta_score *after)
{
    const struct ta_forecast *old = &before->forecast;
    const struct ta_forecast *new = &after->forecast;

    if (!owes_to_guess(before, after))
        return of_all_pairs(before, after);
    return (struct ta_credit){{old->exact_hop_bytes, new->exact_hop_bytes},
                              {old->exact_congestion, new->exact_congestion}};
}

struct ta_words ta_saving_line(const struct ta_score *before,
                               const struct ta_score *after)
{
    struct ta_words words = ta_saving_time(before, after);
    struct ta_words all = word_bytes(of_all_pairs(before, after));
    struct ta_words exact = word_bytes(ta_saving_credit(before, after));

    add(&words, "%s%s%s", *words.text ? ", " : "", exact.text,
        strcmp(exact.text, all.text) != 0 ? " outside collectives" : "");
    if (before->split_groups || after->split_groups)
        add(&words, ", tensor and expert groups across blocks %u (were %u)",
            after->split_groups, before->split_groups);
    return words;
}

enum ta_drawback ta_saving_drawback(const struct ta_score *before,
                                    const struct ta_score *after)
{
    const struct ta_forecast *forecast = &after->forecast;

    if (!forecast->priced ||
        !(ta_accept(TA_OBJECTIVE_BALANCED, before, after) & TA_MERIT_LOSS))
        return TA_DRAWBACK_NONE;
    if (forecast->overloads)
        return TA_DRAWBACK_OVERLOADS;
    return forecast->long_run_ratio > 1 ? TA_DRAWBACK_SLOWER
                                        : TA_DRAWBACK_MAY_LOSE;
}

const char *ta_drawback_text(unsigned drawback)
{
    switch (drawback) {
    case TA_DRAWBACK_MAY_LOSE:
        return "might be slower in some scenario";
    case TA_DRAWBACK_SLOWER:
        return "is expected to be slower";
    case TA_DRAWBACK_OVERLOADS:
        return "would overload a node";
    default:
        return NULL;
    }
}

struct ta_words ta_saving_why_none(const struct ta_score *after)
{
    const char *drawback = ta_drawback_text(after->forecast.passed_over);
    struct ta_words words = {"no better order was found"};

    if (drawback)
        add(&words, ": one with fewer hop-bytes %s", drawback);
    else if (after->forecast.priced)
        add(&words, ": none is sure to save %g%% of the communication time",
            100 * TA_LEAST_GAIN);
    return words;
}

void ta_saving_set_run(struct ta_forecast *forecast,
                       const struct ta_about *recorded)
{
    forecast->run_s = recorded->run_s;
    forecast->mpi_s =
        recorded->run_s * (recorded->mpi_share > 0 ? recorded->mpi_share : 1);
}
