#include "lib/launch/watch.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "lib/base/clock.h"
#include "lib/launch/process.h"
#include "lib/protocol/message.h"
#include "lib/record/settings.h"

void ta_watch_begin(struct ta_watch_run *run, const char *folder, bool applied)
{
    if (folder && *folder)
        *run = (struct ta_watch_run){strdup(folder), ta_clock_now_s(), applied};
}

void ta_watch_switch_on(const struct ta_environment *environment,
                        const char *folder)
{
    enum ta_watch watch = folder ? ta_watched_in(folder).watch : 0;

    /* The loader would complain of a missing library in every task. */
    if ((watch == TA_WATCH_RECORD || watch == TA_WATCH_CHECK) &&
        !access(TA_RECORDER_PATH, R_OK))
        ta_recording_switch_on(environment, folder, NULL);
}

void ta_watch_end(struct ta_watch_run *run, int status)
{
    double now_s = ta_clock_now_s();
    double elapsed_s = now_s - run->start_s;
    char status_text[16];
    char microseconds[32];
    char path[] = TA_CHILD_PATH;
    char *argv[] = {
        path, run->folder, status_text, microseconds, run->applied ? "1" : "0",
        NULL};
    struct ta_process child;

    if (!run->folder)
        return;
    snprintf(status_text, sizeof(status_text), "%d", status);
    snprintf(microseconds, sizeof(microseconds), "%.0f", 1e6 * elapsed_s);
    if (!ta_process_start(&child, argv, NULL)) {
        /* Its end closes the socket. */
        ta_process_interrupted(&child, -1,
                               now_s + ta_watch_patience_s(elapsed_s));
        ta_process_end(&child, false);
    }
    free(run->folder);
    run->folder = NULL;
}
