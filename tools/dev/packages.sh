# The Debian packages that each command of ./dev needs.
# shellcheck shell=bash

BUILD_PACKAGES=(gcc libc6-dev make autoconf automake libtool pkgconf scdoc check
    libyaml-dev libjansson-dev zlib1g-dev nettle-dev libhwloc-dev libscotch-dev
    libseccomp-dev libslurm-dev libopenmpi-dev libmpich-dev)
CLUSTER_PACKAGES=(slurmctld slurmd slurm-client munge iproute2 util-linux procps
    libpmix-dev libpmi2-0 openmpi-bin mpich lammps jq)
TEST_PACKAGES=(bats jq libxml2-utils python3 gfortran hwloc-nox man-db systemd
    musl-tools patchelf python3-pip strace eztrace gromacs quantum-espresso{,-data})
LINT_PACKAGES=(clang-format clang-tidy shellcheck libhypre-dev)
SANITIZER_PACKAGES=(clang libclang-rt-dev)
NEWER_PACKAGES=(git debootstrap debian-archive-keyring)
BENCH_PACKAGES=(scotch time python3)
PACKAGING_PACKAGES=(git dpkg-dev debhelper fakeroot rpm)
# What tests/package/systemd.bats installs in the Debian that its nodes boot.
# shellcheck disable=SC2034
NODE_PACKAGES=(systemd dbus slurmctld slurmd slurm-client munge iproute2 dnsmasq-base)

as_root() {
    if [ "$EUID" -eq 0 ]; then
        "$@"
    else
        sudo "$@"
    fi
}

# Every installed package, and every name that one provides.
installed_packages() {
    # shellcheck disable=SC2016 # dpkg's own syntax
    dpkg-query -W -f '${db:Status-Status} ${Package} ${Provides}\n' |
        sed -n 's/^installed //p' | tr -s ', ' '\n' | sort -u
}

apt_get() {
    as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get -qq -o DPkg::Lock::Timeout=300 "$@" >&2 </dev/null
}

install_packages() {
    local missing
    if ! command -v apt-get >/dev/null; then
        say "this is not Debian; assuming that you have the likes of: $*"
        return
    fi
    mapfile -t missing < <(printf '%s\n' "$@" | sort -u |
        comm -23 - <(installed_packages))
    [ "${#missing[@]}" -gt 0 ] || return 0
    if [ "$EUID" -ne 0 ] && ! command -v sudo >/dev/null; then
        die "as root, run: apt-get install ${missing[*]}"
    fi
    say "installing ${missing[*]}"
    apt_get update || say "apt-get update failed; trying the lists at hand"
    apt_get install -y --no-install-recommends "${missing[@]}" ||
        die "cannot install ${missing[*]}"
}

# Fails if there is no such command.
install_packages_for() {
    local testing=("${CLUSTER_PACKAGES[@]}" "${TEST_PACKAGES[@]}") more=()
    case $1 in
    build | run | unit) ;;
    demo | cluster) more=("${CLUSTER_PACKAGES[@]}") ;;
    command | system) more=("${testing[@]}") ;;
    lint | format) more=("${LINT_PACKAGES[@]}") ;;
    sanitize | fuzz) more=("${SANITIZER_PACKAGES[@]}") ;;
    newer) more=("${NEWER_PACKAGES[@]}") ;;
    enterprise) more=(git) ;;
    valgrind) more=(valgrind) ;;
    bench) more=("${testing[@]}" "${BENCH_PACKAGES[@]}") ;;
    package) more=("${testing[@]}" "${PACKAGING_PACKAGES[@]}" "${NEWER_PACKAGES[@]}") ;;
    test)
        more=("${testing[@]}" "${LINT_PACKAGES[@]}" "${SANITIZER_PACKAGES[@]}"
            "${NEWER_PACKAGES[@]}")
        ;;
    *) return 1 ;;
    esac
    install_packages "${BUILD_PACKAGES[@]}" "${more[@]}"
}

# The large programs that only one benchmark needs.
install_packages_for_bench() {
    case $1 in
    bench-emulated) install_packages libhypre-dev ;;
    bench-programs) install_packages libsimgrid-dev ;;
    esac
}

# Run a command that starts the test cluster, through sudo if it needs that.
with_cluster_rights() {
    if [ "$EUID" -ne 0 ] && ! tests/cluster/cluster check >/dev/null 2>&1 &&
        command -v sudo >/dev/null && { sudo -n true 2>/dev/null || sudo -v; }; then
        sudo env "PATH=$PATH" "TOPOAWARE_PREFIX=$TOPOAWARE_PREFIX" \
            "TOPOAWARE_BUILD=$TOPOAWARE_BUILD" \
            "TOPOAWARE_MPIS=$TOPOAWARE_MPIS" "$@"
    else
        "$@"
    fi
}
