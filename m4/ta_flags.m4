dnl Warnings, hardening and sanitizers. Warnings fail a build only on request.
AC_DEFUN([TA_FLAGS], [
AC_ARG_ENABLE([werror],
    [AS_HELP_STRING([--enable-werror], [treat compiler warnings as errors])])
AC_ARG_ENABLE([sanitizer],
    [AS_HELP_STRING([--enable-sanitizer=LIST],
        [build with -fsanitize=LIST, such as address,undefined or thread])])

dnl Fused multiply-adds would make placements depend on the processor.
TA_CFLAGS="-std=c11 -pthread -ffp-contract=off -fvisibility=hidden"
TA_CFLAGS="$TA_CFLAGS -fstack-protector-strong -Wall -Wextra -Wshadow"
TA_CFLAGS="$TA_CFLAGS -Wformat=2 -Wstrict-prototypes -Wmissing-prototypes -Wvla"
TA_LDFLAGS="-Wl,--as-needed -Wl,-z,relro -Wl,-z,now"
AS_IF([test "$enable_werror" = yes], [TA_CFLAGS="$TA_CFLAGS -Werror"])
AS_CASE([$enable_sanitizer], [""|no], [], [
    TA_CFLAGS="$TA_CFLAGS -fsanitize=$enable_sanitizer"
    TA_CFLAGS="$TA_CFLAGS -fno-sanitize-recover=all -fno-omit-frame-pointer"
])
AC_SUBST([TA_CFLAGS])
AC_SUBST([TA_LDFLAGS])
])
