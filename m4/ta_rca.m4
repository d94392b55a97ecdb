dnl Cray's RCA library, used where it is found. Its structures differ between
dnl releases, so only the site's own header will do.
AC_DEFUN([TA_RCA], [
AC_ARG_WITH([rca],
    [AS_HELP_STRING([--with-rca],
        [take coordinates from Cray's RCA library @<:@default: if found@:>@])])
have_rca=no
AS_IF([test "$with_rca" != no], [
    PKG_CHECK_MODULES([RCA], [cray-rca], [], [: ${RCA_LIBS:=-lrca}])
    ta_saved_cppflags=$CPPFLAGS
    ta_saved_libs=$LIBS
    CPPFLAGS="$CPPFLAGS $RCA_CFLAGS"
    LIBS="$RCA_LIBS $LIBS"
    AC_MSG_CHECKING([for a usable Cray RCA])
    AC_LINK_IFELSE([AC_LANG_PROGRAM([[
#include <stdint.h>
#include <rca_lib.h>
]], [[
rca_mesh_coord_t at;
rs_node_t node;
return rca_get_nodeid(&node) ||
    rca_get_meshcoord(node.rs_node_s._node_id, &at) || at.mesh_x;
]])], [have_rca=yes])
    AC_MSG_RESULT([$have_rca])
    AS_IF([test "$have_rca" = yes], [
        AC_DEFINE([HAVE_RCA], [1], [Cray's RCA library is at hand.])
        AC_CHECK_FUNCS([rca_get_max_dimension])
    ])
    CPPFLAGS=$ta_saved_cppflags
    LIBS=$ta_saved_libs
])
AS_IF([test "$have_rca" = no], [
    AS_IF([test "$with_rca" = yes],
        [AC_MSG_ERROR([Cray RCA not found: load its module, or set RCA_CFLAGS and RCA_LIBS])])
    RCA_CFLAGS=
    RCA_LIBS=
])
])
