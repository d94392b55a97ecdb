/* imports.h - stand in for a function that the running program imports. */
#ifndef TA_PLUGIN_IMPORTS_H
#define TA_PLUGIN_IMPORTS_H

#include <stdbool.h>

#define TA_ANY_FUNCTION(function) ((void (*)(void))(function))

/* Make the executable call stand_in wherever it calls `name` in a shared
 * library. Libraries, this one included, still call the real function. False
 * if the executable has no such import. Only this process's memory changes. */
bool ta_imports_redirect(const char *name, void (*stand_in)(void));

/* The same for the executable and every library that it has loaded. */
bool ta_imports_redirect_all(const char *name, void (*stand_in)(void));

/* The same for the loaded library whose path contains `library`. */
bool ta_imports_redirect_in(const char *library, const char *name,
                            void (*stand_in)(void));

#endif
