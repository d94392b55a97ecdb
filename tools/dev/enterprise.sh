# The stage that builds and tests with stand-ins for Enterprise Linux 8.
# shellcheck shell=bash

# Each is Enterprise Linux 8's release, or the nearest that conda-forge has.
ENTERPRISE_PACKAGES=(gcc_impl_linux-64=8.5 sysroot_linux-64=2.28 autoconf=2.69
    automake=1.16.1 libtool=2.4.6 scotch=6.0.9 nettle=3.4.1 yaml=0.1.7
    jansson=2.14 libseccomp=2.4.4 libhwloc=2.0.3 zlib=1.2.11 check)
ENTERPRISE=$TOPOAWARE_MPIS/enterprise
ENTERPRISE_TARGET=x86_64-conda-linux-gnu
ENTERPRISE_ROOT=$ENTERPRISE/$ENTERPRISE_TARGET/sysroot

install_enterprise() {
    install_from_conda enterprise "${ENTERPRISE_PACKAGES[@]}"
    install_from_conda enterprise-openmpi openmpi=4.1.1
    install_from_conda enterprise-mpich mpich=3.4.3
    # It came with hwloc, and would hide the C library's.
    rm -f "$ENTERPRISE/include/iconv.h"
}

# The older autotools get a copy of the source, so that they write nothing into
# the checkout.
configure_enterprise() {
    local folder=$WORK/enterprise libc=$ENTERPRISE_ROOT/lib64
    # gcc 8 takes text that is cut to fit for a mistake.
    local flags="-O1 -Wno-format-truncation"
    # The programs also run on that C library.
    local link="-Wl,--dynamic-linker=$libc/ld-linux-x86-64.so.2"
    link+=" -Wl,--disable-new-dtags,-rpath,$libc:$ENTERPRISE/lib"
    mkdir -p "$folder/slurm/include"
    ln -sfn /usr/include/slurm "$folder/slurm/include/slurm"
    git ls-files -z --cached --others --exclude-standard |
        xargs -0 cp --parents --update --no-dereference -t "$folder"
    [ ! -f "$folder/Makefile" ] || return 0
    say "configuring the enterprise build"
    quietly "$folder/autoreconf.log" env -C "$folder" \
        ACLOCAL_PATH=/usr/share/aclocal "$ENTERPRISE/bin/autoreconf" --install
    quietly "$folder/configure.log" env -C "$folder" ./configure \
        --enable-werror --prefix="$folder/prefix" --with-slurm="$folder/slurm" \
        --with-scotch="$ENTERPRISE" \
        --with-openmpi="$ENTERPRISE-openmpi" --with-mpich="$ENTERPRISE-mpich" \
        CC="$ENTERPRISE/bin/$ENTERPRISE_TARGET-gcc" \
        CFLAGS="$flags" LDFLAGS="$link" \
        CPPFLAGS=-D_FORTIFY_SOURCE=2 PKG_CONFIG_LIBDIR="$ENTERPRISE/lib/pkgconfig"
}

stage_enterprise() {
    if [ "$(uname -m)" != x86_64 ] || ! command -v micromamba >/dev/null; then
        record skipped "enterprise: needs x86-64 and micromamba"
        return
    fi
    install_enterprise
    local PATH=$ENTERPRISE/bin:$PATH
    configure_enterprise
    build enterprise --keep-going all
    # That C library would look for iconv's modules in the host's folders.
    # shellcheck disable=SC2034 # for run_units
    UNIT_WRAPPER=(env "GCONV_PATH=$ENTERPRISE_ROOT/usr/lib64/gconv")
    run_units enterprise enterprise "$@"
}
