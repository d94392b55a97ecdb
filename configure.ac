AC_PREREQ([2.69])
AC_INIT([topoaware], [0.1.0])
AC_CONFIG_SRCDIR([lib/base/error.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIR([m4])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-pax -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AM_PROG_AR
LT_INIT([disable-static pic-only])

PKG_CHECK_MODULES([YAML], [yaml-0.1])
PKG_CHECK_MODULES([JANSSON], [jansson])
PKG_CHECK_MODULES([ZLIB], [zlib >= 1.2.9])
PKG_CHECK_MODULES([NETTLE], [nettle])
PKG_CHECK_MODULES([SECCOMP], [libseccomp >= 2.4])
PKG_CHECK_MODULES([HWLOC], [hwloc >= 2.0])
PKG_CHECK_MODULES([CHECK], [check], [have_check=yes], [have_check=no])
AM_CONDITIONAL([HAVE_CHECK], [test "$have_check" = yes])

TA_FLAGS
TA_SCOTCH
TA_SLURM
TA_MPI
TA_RCA
TA_PACKAGE

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
