#!/usr/bin/env bats
# libtopoaware, as installed.
load helper

setup() {
    command_setup
    export PKG_CONFIG_PATH=$TOPOAWARE_PREFIX/lib/pkgconfig
    export LD_LIBRARY_PATH=$TOPOAWARE_PREFIX/lib
}

@test "the example builds with pkg-config and cuts the ring only twice" {
    read -ra flags < <(pkg-config --cflags --libs topoaware)
    cc -std=c99 -pedantic -Wall -Werror -o reorder \
        "$TOPOAWARE_PREFIX/share/doc/topoaware/examples/reorder.c" "${flags[@]}"
    ./reorder >said
    contains "$(<said)" "process 0 on n1 takes rank 0"
    contains "$(<said)" "8000000 before, 2000000 after"
    refuses 1 "reorder: nowhere: No such file" ./reorder nowhere
}

@test "the library exports the functions of its first release, and no others" {
    same "$(nm -D --defined-only "$LD_LIBRARY_PATH/libtopoaware.so.0" |
        sed -n 's/.* topoaware_//p; t; /SCOTCH_error/d; p' | sort | xargs)" \
        "add_profile add_traffic create cut_short destroy error load_machine map pin score set_hosts set_option version warning"
}
