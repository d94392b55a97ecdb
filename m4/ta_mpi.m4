dnl Open MPI and MPICH, each optional. Their handles differ in size, so MPI
dnl code is built once for each. For NAME in OPENMPI and MPICH, this gives:
dnl   HAVE_NAME, HAVE_NAME_FORTRAN  automake conditionals
dnl   NAME_CFLAGS, NAME_LIBS        flags for the project's own C compiler
dnl   NAME_FC, NAME_RUN             its Fortran wrapper and launcher, for tests
dnl   weak-name.h                   makes references to its symbols weak
dnl and the conditional HAVE_MPI, true with either.

dnl Sort the words of a wrapper's command line into ta_cflags and ta_libs.
AC_DEFUN([TA_MPI_SPLIT], [
ta_cflags=
ta_libs=
for ta_word in $1; do
    AS_CASE([$ta_word],
        [-I/usr/include], [],
        [-I*], [ta_cflags="$ta_cflags -isystem ${ta_word@%:@-I}"],
        [-D*], [ta_cflags="$ta_cflags $ta_word"],
        [-L*|-l*|-Wl,*|-pthread], [ta_libs="$ta_libs $ta_word"])
done
])

dnl TA_MPI_LINKS(CFLAGS, LIBS, MACRO): set ta_found to yes if the flags build
dnl a program with an mpi.h of version 3 or later that defines MACRO.
AC_DEFUN([TA_MPI_LINKS], [
ta_saved_cppflags=$CPPFLAGS
ta_saved_libs=$LIBS
CPPFLAGS="$1 $CPPFLAGS"
LIBS="$2 $LIBS"
AC_LINK_IFELSE([AC_LANG_PROGRAM([[
#include <mpi.h>
#if !defined($3) || MPI_VERSION < 3
#error another MPI
#endif
]], [[return MPI_Barrier(MPI_COMM_WORLD);]])], [ta_found=yes])
CPPFLAGS=$ta_saved_cppflags
LIBS=$ta_saved_libs
])

dnl TA_MPI_WEAKEN(CFLAGS, HEADER): write a header that lets code load where it
dnl cannot see its MPI. The recorder then binds those references itself.
AC_DEFUN([TA_MPI_WEAKEN], [
echo '#include <mpi.h>' >conftest.c
{
    cat conftest.c
    $CC -E $1 $CPPFLAGS conftest.c | tr -cs 'A-Za-z0-9_' '\n' |
        grep -E '^(PMPI|ompi_mpi|ompi_request)_' | grep -v '_t$' | sort -u |
        sed 's/^/#pragma weak /'
} >$2
rm -f conftest.c
])

dnl TA_MPI_FIND(name, NAME, title, the macro that its mpi.h defines)
AC_DEFUN([TA_MPI_FIND], [
AC_ARG_WITH([$1],
    [AS_HELP_STRING([--with-$1@<:@=PREFIX|MPICC@:>@],
        [build the MPI tools for $3 @<:@default: if found@:>@])],
    [], [with_$1=check])
AC_ARG_VAR([$2_CFLAGS], [compiler flags for $3, instead of its mpicc's])
AC_ARG_VAR([$2_LIBS], [linker flags for $3, instead of its mpicc's])
AS_CASE([$with_$1],
    [no], [ta_wrappers=],
    [yes|check], [ta_wrappers="mpicc.$1 mpicc"],
    [ta_wrappers="$with_$1/bin/mpicc.$1 $with_$1/bin/mpicc $with_$1"])
ta_found=no
ta_wrapper=
AC_MSG_CHECKING([for $3])
AS_IF([test "$with_$1" != no && test -n "$$2_LIBS"], [
    TA_MPI_LINKS([$$2_CFLAGS], [$$2_LIBS], [$4])
], [
    for ta_wrapper in $ta_wrappers; do
        ta_line=`"$ta_wrapper" -show 2>/dev/null` || continue
        TA_MPI_SPLIT([$ta_line])
        TA_MPI_LINKS([$ta_cflags], [$ta_libs], [$4])
        AS_IF([test $ta_found = yes],
            [$2_CFLAGS=$ta_cflags; $2_LIBS=$ta_libs; break])
    done
])
AC_MSG_RESULT([$ta_found])
$2_FC=
$2_RUN=
AS_IF([test $ta_found = yes], [
    AC_DEFINE([HAVE_$2], [1], [Define if the MPI tools are built for $3.])
    TA_MPI_WEAKEN([$$2_CFLAGS], [weak-$1.h])
    $2_RUN=`echo "$ta_wrapper" | sed -n 's,mpicc\(@<:@^/@:>@*\)$,mpiexec\1,p'`
    ta_fc=`echo "$ta_wrapper" | sed -n 's,mpicc\(@<:@^/@:>@*\)$,mpifort\1,p'`
    AC_MSG_CHECKING([for Fortran with $3])
    printf 'program p\nuse mpi_f08\ncall MPI_Init()\nend\n' >conftest.f90
    AS_IF([test -n "$ta_fc" &&
           "$ta_fc" -o conftest conftest.f90 >&AS_MESSAGE_LOG_FD 2>&1],
        [$2_FC=$ta_fc])
    rm -f conftest conftest.f90
    AC_MSG_RESULT([${$2_FC:-no}])
], [test "$with_$1" != no && test "$with_$1" != check], [
    AC_MSG_ERROR([$3 not found: give --with-$1 its prefix or its mpicc, or set $2_CFLAGS and $2_LIBS])
])
ta_have_$1=$ta_found
AC_SUBST([$2_FC])
AC_SUBST([$2_RUN])
AM_CONDITIONAL([HAVE_$2], [test $ta_found = yes])
AM_CONDITIONAL([HAVE_$2_FORTRAN], [test -n "$$2_FC"])
])

AC_DEFUN([TA_MPI], [
TA_MPI_FIND([openmpi], [OPENMPI], [Open MPI], [OPEN_MPI])
TA_MPI_FIND([mpich], [MPICH], [MPICH], [MPICH_VERSION])
AM_CONDITIONAL([HAVE_MPI],
    [test $ta_have_openmpi = yes || test $ta_have_mpich = yes])
])
