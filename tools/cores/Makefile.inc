pkglibexec_PROGRAMS += topoaware-cores
topoaware_cores_SOURCES = %D%/main.c
topoaware_cores_LDADD = libcli.la libcore.la
