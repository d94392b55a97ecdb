dnl Scotch has no pkg-config file, and Debian keeps its header in a subfolder.
AC_DEFUN([TA_SCOTCH], [
AC_ARG_VAR([SCOTCH_CFLAGS], [compiler flags for Scotch 7])
AC_ARG_VAR([SCOTCH_LIBS], [linker flags for Scotch 7, without libscotcherr])
AS_IF([test -z "$SCOTCH_CFLAGS" && test -r /usr/include/scotch/scotch.h],
    [SCOTCH_CFLAGS="-isystem /usr/include/scotch"])
: ${SCOTCH_LIBS:=-lscotch}
ta_saved_cppflags=$CPPFLAGS
ta_saved_libs=$LIBS
CPPFLAGS="$CPPFLAGS $SCOTCH_CFLAGS"
LIBS="$SCOTCH_LIBS -lscotcherr -lm -pthread $LIBS"
AC_MSG_CHECKING([for Scotch 7])
AC_LINK_IFELSE([AC_LANG_PROGRAM([[
#include <stdint.h>
#include <stdio.h>
#include <scotch.h>
]], [[SCOTCH_Context context; return SCOTCH_contextInit(&context);]])],
    [AC_MSG_RESULT([yes])],
    [AC_MSG_ERROR([Scotch 7 not found: install it, or set SCOTCH_CFLAGS and SCOTCH_LIBS])])
CPPFLAGS=$ta_saved_cppflags
LIBS=$ta_saved_libs
])
