# The MPI libraries and other programs that Debian 12 lacks, from conda-forge.
# shellcheck shell=bash

# All of a user's checkouts share them. tests/cluster/with-mpi looks here.
export TOPOAWARE_MPIS=${TOPOAWARE_DEV_PARENT:-/var/tmp}/topoaware-mpis.$EUID

# install_from_conda NAME PACKAGE...
install_from_conda() (
    local folder=$TOPOAWARE_MPIS/$1
    mkdir -p "$TOPOAWARE_MPIS"
    if [ -L "$TOPOAWARE_MPIS" ] || [ ! -O "$TOPOAWARE_MPIS" ]; then
        die "$TOPOAWARE_MPIS is not yours; set TOPOAWARE_DEV_PARENT"
    fi
    exec 9>"$folder.lock"
    flock 9
    [ ! -e "$folder/installed" ] || return 0
    say "installing ${*:2} in $folder"
    rm -rf "$folder"
    micromamba create -y -q -p "$folder" -c conda-forge "${@:2}" \
        >"$folder.log" 2>&1 </dev/null ||
        die "cannot install ${*:2}; see $folder.log"
    touch "$folder/installed"
)

# Without micromamba, the tests that need them are skipped.
install_mpis() {
    command -v micromamba >/dev/null || return 0
    # Up to this release at least, it has the fault that the tests look for.
    install_from_conda openmpi5 "openmpi>=5,<=5.0.11"
    [ "$(uname -m)" != x86_64 ] || install_from_conda intel impi_rt
}

install_apptainer() {
    command -v micromamba >/dev/null || return 0
    install_from_conda apptainer "apptainer>=1.4"
}

# For CPUs and without MKL, which makes it 180 MB.
install_pytorch() {
    command -v micromamba >/dev/null || return 0
    install_from_conda pytorch "pytorch=2.*=cpu_generic*" "libblas=*=*openblas"
}
