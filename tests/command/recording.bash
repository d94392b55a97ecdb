# What the recorder's tests share. MPI is openmpi or mpich.
# shellcheck shell=bash

recording_setup() {
    command_setup
    export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
    export OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_mpi_yield_when_idle=1
    export OMPI_MCA_hwloc_base_binding_policy=none
    # Looking for fabrics takes longer than the programs run.
    export OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_osc=sm,pt2pt
    export UCX_TLS=self,sm
    # Jobs that start at once race to make Open MPI's session folder, and
    # killed ones leave their files.
    export OMPI_MCA_orte_tmpdir_base=$BATS_TEST_TMPDIR
    export OMPI_MCA_btl_vader_backing_directory=$BATS_TEST_TMPDIR
    export OMPI_MCA_odls_base_sigkill_timeout=0
}

# use MPI [PROGRAM]: set `program` to a helper from tests/recorder and `launch`
# to its launcher, in a folder of their own.
use() {
    program=${TOPOAWARE_BUILD:-}/tests/recorder/${2:-traffic}-$1
    launch=(timeout -k 5 120 "mpiexec.$1")
    [ -x "$program" ] || skip "$program was not built"
    command -v "mpiexec.$1" >/dev/null || skip "mpiexec.$1 is not installed"
    cd "$(mktemp -d "$BATS_TEST_TMPDIR/$1.XXX")" || return
}

# record RANKS ARG...: record the program as the profile `it`.
record() {
    topoaware record --name it -- "${launch[@]}" -n "$1" "$program" "${@:2}"
}

# entries PROFILE [OPTION...]: its "FROM TO VALUE" lines, with ranks from 0.
entries() {
    topoaware profile export "$@" |
        awk '!/^%/ && lines++ && $3 { print $1 - 1, $2 - 1, $3 }' | sort
}

# expected COLUMN: the same from the program's own account.
expected() {
    awk -v column="$1" '{ sum[$1 " " $2] += $column }
        END { for (pair in sum) if (sum[pair]) print pair, sum[pair] }' \
        expected.* | sort
}

# as_expected [KIND]: bytes and messages must match, and all be of that kind.
as_expected() {
    [ -n "$(expected 3)" ] &&
        same "$(entries it)" "$(expected 3)" &&
        same "$(entries it --messages ${1:+--kind "$1"})" "$(expected 4)"
}

# exactly CASE KIND [MPI...]: record a case to the byte, under each MPI.
exactly() {
    local mpis=("${@:3}") mpi
    [ $# -gt 2 ] || mpis=(openmpi mpich)
    for mpi in "${mpis[@]}"; do
        use "$mpi"
        echo "$1 under $mpi"
        record 4 "$1" && as_expected "$2" || return
    done
}

# Make Open MPI write the messages that it really sends to monitor.RANK.prof.
monitor() {
    export OMPI_MCA_pml=ob1,monitoring OMPI_MCA_pml_monitoring_enable=2
    export OMPI_MCA_pml_monitoring_enable_output=3
    export OMPI_MCA_pml_monitoring_filename=monitor
}

# monitored LETTERS: "FROM TO BYTES" from the lines of those kinds.
monitored() {
    awk -v kinds="^[$1]\$" '$1 ~ kinds && $2 != $3 { sum[$2 " " $3] += $4 }
        END { for (pair in sum) if (sum[pair]) print pair, sum[pair] }' \
        monitor.*.prof | sort
}
