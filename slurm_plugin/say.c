#include "slurm_plugin/say.h"

#include <stdarg.h>
#include <stdio.h>
#include <termios.h>
#include <unistd.h>

#include "slurm_plugin/internals.h"

void ta_say(const char *format, ...)
{
    struct termios terminal;
    char text[2048];
    va_list arguments;

    if (ta_internals_quiet())
        return;
    va_start(arguments, format);
    vsnprintf(text, sizeof(text), format, arguments);
    va_end(arguments);

    /* Under --pty, srun has already made the terminal raw. */
    bool raw = !tcgetattr(STDERR_FILENO, &terminal) &&
               !(terminal.c_oflag & (tcflag_t)OPOST);

    fprintf(stderr, "topoaware: %s%s", text, raw ? "\r\n" : "\n");
}
