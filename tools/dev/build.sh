# The three builds of ./dev, and its private installation.
# shellcheck shell=bash

# All of it lives in one folder under /var/tmp, which build-dev links to. There
# every user can reach it, and its path has no blank to trouble libtool.
open_work() {
    if [ ! -d build-dev ] || [ ! -O build-dev/ ] ||
        [ "$(readlink build-dev/source)" != "$ROOT" ]; then
        WORK=$(mktemp -d "${TOPOAWARE_DEV_PARENT:-/var/tmp}/topoaware-dev.XXXXXX")
        chmod 755 "$WORK"
        ln -s "$ROOT" "$WORK/source"
        ln -sfn "$WORK" build-dev
    fi
    WORK=$(readlink build-dev)
    export TOPOAWARE_PREFIX=$WORK/prefix TOPOAWARE_BUILD=$WORK/release
    PATH=$TOPOAWARE_PREFIX/bin:$TOPOAWARE_PREFIX/sbin:$PATH
}

remove_work() {
    if [ "$(readlink build-dev/source)" = "$ROOT" ]; then
        rm -rf "$(readlink build-dev)"
    fi
    rm -f build-dev
}

# quietly LOG COMMAND...: show the output only if it fails, and then stop.
quietly() {
    local log=$1
    shift
    "$@" >"$log" 2>&1 </dev/null && return
    tail -n 60 "$log" >&2
    die "failed: $* (all of it is in $log)"
}

# configure_build release|address|thread
configure_build() {
    local folder=$WORK/$1 options
    [ -x configure ] || quietly "$WORK/autoreconf.log" autoreconf --install
    [ ! -f "$folder/Makefile" ] || return 0
    case $1 in
    release) options=(--enable-werror) ;;
    # The fuzzers link this build too, so it counts the edges that it takes.
    address)
        options=(CC=clang "--enable-sanitizer=address,undefined"
            "CFLAGS=-O1 -gline-tables-only -fsanitize-coverage=inline-8bit-counters,pc-table")
        ;;
    thread) options=(--enable-sanitizer=thread "CFLAGS=-O1 -g1") ;;
    esac
    say "configuring the $1 build"
    mkdir -p "$folder"
    quietly "$folder/configure.log" env -C "$folder" "${FIXED_LAYOUT[@]}" \
        ../source/configure --prefix="$TOPOAWARE_PREFIX" "${options[@]}"
}

# build BUILD TARGET...
build() {
    configure_build "$1"
    quietly "$WORK/$1/make.$BASHPID.log" make -s -C "$WORK/$1" -j "$JOBS" "${@:2}"
    rm "$WORK/$1/make.$BASHPID.log"
}

# make_variable BUILD NAME: its words, one a line.
make_variable() {
    configure_build "$1"
    make -s -C "$WORK/$1" "print-$2" | sed -n 's/^word: //p'
}

# With the programs that tests start.
install_product() {
    [ -z "${INSTALLED:-}" ] || return 0
    say "building"
    build release check TESTS=
    build release install
    INSTALLED=yes
}

# The sanitizers of Debian 12 cannot start under the address randomisation of
# newer kernels. Without it, a seeded fuzz run also repeats.
FIXED_LAYOUT=(env)
if setarch -R true 2>/dev/null; then
    FIXED_LAYOUT=(setarch -R)
fi
