dnl The plugin needs Slurm's public headers, and links none of its libraries.
AC_DEFUN([TA_SLURM], [
AC_ARG_WITH([slurm],
    [AS_HELP_STRING([--with-slurm@<:@=PREFIX@:>@],
        [build the Slurm plugin @<:@default: if Slurm's headers are found@:>@])],
    [], [with_slurm=check])
have_slurm=no
SLURM_CFLAGS=
AS_CASE([$with_slurm], [yes|no|check], [],
    [SLURM_CFLAGS="-isystem $with_slurm/include"])
AS_IF([test "$with_slurm" != no], [
    ta_saved_cppflags=$CPPFLAGS
    CPPFLAGS="$CPPFLAGS $SLURM_CFLAGS"
    AC_MSG_CHECKING([for the headers of Slurm 22.05 or later])
    AC_COMPILE_IFELSE([AC_LANG_PROGRAM([[
#include <slurm/slurm.h>
#include <slurm/spank.h>
#if SLURM_VERSION_NUMBER < SLURM_VERSION_NUM(22, 5, 0)
#error too old
#endif
]])], [have_slurm=yes])
    AC_MSG_RESULT([$have_slurm])
    CPPFLAGS=$ta_saved_cppflags
    AS_IF([test "$have_slurm" = no && test "$with_slurm" != check],
        [AC_MSG_ERROR([Slurm's headers not found: install them, or use --without-slurm])])
])
AC_SUBST([SLURM_CFLAGS])
AM_CONDITIONAL([HAVE_SLURM], [test "$have_slurm" = yes])
])
