# For bats files that need the test cluster:
#
#   load ../cluster/helpers
#   setup_file() { cluster_up --nodes 4; }
#   teardown_file() { cluster_down; }
#
# `cluster --help` lists the options.
# shellcheck shell=bash

CLUSTER_SCRIPT=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)/cluster
# shellcheck disable=SC2034 # for eventually, in tests/command/helper.bash
PATIENCE_S=60

cluster() {
    "$CLUSTER_SCRIPT" "$@"
}

# Start a cluster that ends with this process at the latest. Where none can
# run, the tests are skipped with the reason.
cluster_up() {
    local why
    if ! why=$(cluster check 2>&1); then
        skip "$why"
    fi
    CLUSTER=$(cluster up --owner $$ "$@")
    export CLUSTER
}

cluster_down() {
    [ -z "${CLUSTER:-}" ] || cluster down
}

# on NODE USER COMMAND...: run in that user's home, for two minutes at most.
on() {
    cluster run -n "$1" -u "$2" timeout -k 5 120 "${@:3}"
}

alice() {
    on head alice "$@"
}

bob() {
    on head bob "$@"
}

# with_mpi NAME COMMAND...: as alice, under the script with-mpi.
with_mpi() {
    alice "${CLUSTER_SCRIPT%/*}/with-mpi" "$@"
}

# need_mpi NAME: skip the test if that MPI library is missing.
need_mpi() {
    local why
    why=$("${CLUSTER_SCRIPT%/*}/with-mpi" "$1" true 2>&1) || skip "$why"
}

# put USER FILE: write standard input to an executable file in the user's home.
put() {
    # shellcheck disable=SC2016 # expanded inside the cluster
    on head "$1" sh -c 'cat >"$1" && chmod +x "$1"' put "$2"
}
