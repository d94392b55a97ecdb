# What the tests of topoaware run share, beside the plugin tests' usual step and
# profile.
# shellcheck shell=bash disable=SC2034,SC2154 # bats sets output and stderr

load plugin/helpers

WITH_MPI=$BATS_TEST_DIRNAME/../cluster/with-mpi

run_cluster_up() {
    plugin_cluster_up "$@"
    alice cp "$BATS_TEST_DIRNAME/run/where" .
}

# job SALLOC_OPTION...: run standard input in an allocation, with the library
# $MPI. It must succeed. A busy machine is given time.
job() {
    { printf '#!/bin/bash\nset -eo pipefail\n' && cat; } | put alice job
    launch "$WITH_MPI" "${MPI:-openmpi4}" env -u I_MPI_PMI_LIBRARY \
        TOPOAWARE_TIME_LIMIT=100 salloc --quiet "$@" ./job
}

# column_of N [LABEL]: that word of `where LABEL`, by rank.
column_of() {
    awk -v label="${2:-step}" '$1 == label' <<<"$output" | sort -k2n |
        cut -d' ' -f"$1" | paste -sd' '
}

# lines_are PART...: the last job printed so many lines of ours, each with its
# part in it.
lines_are() {
    local said part i=0 failed=0
    mapfile -t said < <(plugin_lines)
    for part; do
        contains "${said[i++]:-}" "$part" || failed=1
    done
    same "${#said[@]}" $# || failed=1
    ((!failed)) || echo "$stderr" >&2
    return $failed
}

# has_run APPLICATION: its history has a run.
has_run() {
    [ "$(field '.runs | length' alice topoaware history --json "$1")" -gt 0 ]
}
