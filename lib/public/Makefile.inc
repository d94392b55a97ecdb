noinst_LTLIBRARIES += libpublic.la
libpublic_la_SOURCES = %D%/topoaware.c

# The version is libtool's CURRENT:REVISION:AGE, not the release's.
lib_LTLIBRARIES = libtopoaware.la
libtopoaware_la_SOURCES =
libtopoaware_la_LIBADD = libpublic.la libcore.la
libtopoaware_la_LDFLAGS = $(AM_LDFLAGS) -version-info 0:0:0
include_HEADERS = %D%/topoaware.h
pkgconfig_DATA = topoaware.pc
