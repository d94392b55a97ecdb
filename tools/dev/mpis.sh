# The MPI libraries that Debian 12 lacks, from conda-forge.
# shellcheck shell=bash

# All of a user's checkouts share them. tests/cluster/with-mpi looks here.
export TOPOAWARE_MPIS=${TOPOAWARE_DEV_PARENT:-/var/tmp}/topoaware-mpis.$EUID

# install_mpi NAME PACKAGE...
install_mpi() {
    local folder=$TOPOAWARE_MPIS/$1
    [ ! -e "$folder/installed" ] || return 0
    say "installing ${*:2} in $folder"
    rm -rf "$folder"
    if micromamba create -y -q -p "$folder" -c conda-forge "${@:2}" \
        >"$folder.log" 2>&1 </dev/null; then
        touch "$folder/installed"
    else
        die "cannot install ${*:2}; see $folder.log"
    fi
}

# Without micromamba, the tests that need them are skipped.
install_mpis() {
    command -v micromamba >/dev/null || return 0
    mkdir -p "$TOPOAWARE_MPIS"
    if [ -L "$TOPOAWARE_MPIS" ] || [ ! -O "$TOPOAWARE_MPIS" ]; then
        die "$TOPOAWARE_MPIS is not yours; set TOPOAWARE_DEV_PARENT"
    fi
    (
        flock 9
        # Up to this release at least, it has the fault that the tests look for.
        install_mpi openmpi5 "openmpi>=5,<=5.0.11"
        [ "$(uname -m)" != x86_64 ] || install_mpi intel impi_rt
    ) 9>"$TOPOAWARE_MPIS/lock"
}
