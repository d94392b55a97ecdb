dnl Scotch 6 or 7, optional. It has no pkg-config file, and Debian keeps its
dnl header in a subfolder.
AC_DEFUN([TA_SCOTCH], [
AC_ARG_WITH([scotch],
    [AS_HELP_STRING([--with-scotch@<:@=PREFIX@:>@],
        [link Scotch, for --algorithm scotch @<:@default: if found@:>@])],
    [], [with_scotch=check])
AC_ARG_VAR([SCOTCH_CFLAGS], [compiler flags for Scotch])
AC_ARG_VAR([SCOTCH_LIBS], [linker flags for Scotch, without libscotcherr])
AS_CASE([$with_scotch], [yes|no|check], [
    AS_IF([test -z "$SCOTCH_CFLAGS" && test -r /usr/include/scotch/scotch.h],
        [SCOTCH_CFLAGS="-isystem /usr/include/scotch"])
], [
    : ${SCOTCH_CFLAGS:="-isystem $with_scotch/include"}
    : ${SCOTCH_LIBS:="-L$with_scotch/lib -L$with_scotch/lib64 -lscotch"}
])
: ${SCOTCH_LIBS:=-lscotch}
have_scotch=no
AS_IF([test "$with_scotch" != no], [
    ta_saved_cppflags=$CPPFLAGS
    ta_saved_libs=$LIBS
    CPPFLAGS="$CPPFLAGS $SCOTCH_CFLAGS"
    LIBS="$SCOTCH_LIBS -lscotcherr -lm -pthread $LIBS"
    AC_MSG_CHECKING([for Scotch 6.0.5 or later])
    AC_LINK_IFELSE([AC_LANG_PROGRAM([[
#include <stdint.h>
#include <stdio.h>
#include <scotch.h>
#if SCOTCH_VERSION * 10000 + SCOTCH_RELEASE * 100 + SCOTCH_PATCHLEVEL < 60005
#error too old
#endif
]], [[return SCOTCH_graphMap(NULL, NULL, NULL, NULL) + SCOTCH_numSizeof();]])],
        [have_scotch=yes])
    AC_MSG_RESULT([$have_scotch])
    CPPFLAGS=$ta_saved_cppflags
    LIBS=$ta_saved_libs
])
AS_IF([test "$have_scotch" = no], [
    AS_CASE([$with_scotch], [no], [],
        [check], [AC_MSG_WARN([Scotch not found: no --algorithm scotch])],
        [AC_MSG_ERROR([Scotch not found: set SCOTCH_CFLAGS and SCOTCH_LIBS, or use --without-scotch])])
    SCOTCH_CFLAGS=
    SCOTCH_LIBS=
])
AM_CONDITIONAL([HAVE_SCOTCH], [test "$have_scotch" = yes])
])
