dnl What only packaging needs.
AC_DEFUN([TA_PACKAGE], [
AC_CHECK_PROGS([SCDOC], [scdoc])
AS_IF([test -z "$SCDOC"], [AC_MSG_WARN([scdoc not found: no man pages])])
AM_CONDITIONAL([HAVE_SCDOC], [test -n "$SCDOC"])
PKG_INSTALLDIR
AC_CONFIG_FILES([topoaware.pc:etc/packaging/topoaware.pc.in])
])
