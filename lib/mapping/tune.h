#include <stdlib.h>
#define TUNE(name, value)                                                      \
    ({                                                                         \
        static double t_;                                                      \
        static int s_;                                                         \
        if (!s_) {                                                             \
            const char *e_ = getenv("T_" #name);                               \
            t_ = e_ ? atof(e_) : (value);                                      \
            s_ = 1;                                                            \
        }                                                                      \
        t_;                                                                    \
    })
