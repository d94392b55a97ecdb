# What the tests of learning share. Each has a folder and a topoaware home of its
# own there, and runs `partners` on the plugin tests' usual step.
# shellcheck shell=bash disable=SC2016,SC2034 # scripts expand in the cluster

load plugin/helpers

MPI_SRUN=$BATS_TEST_DIRNAME/../cluster/mpi-srun
# What distances 2 and 3 ask for. Distance 1 suits block order.
CROSSED='n1 n2 n2 n1'

learning_cluster_up() {
    plugin_cluster_up "$@"
    alice mpicc.openmpi -o partners "$BATS_TEST_DIRNAME/learning/partners.c"
}

learning_setup() {
    plugin_settings
    FOLDER=/home/alice/test$BATS_TEST_NUMBER
    OWN_HOME=$FOLDER/home
    # As this shell sees it.
    LEARNT=$CLUSTER$OWN_HOME/learnt
    input 2
}

input() {
    alice sh -c 'mkdir -p "$1" && echo "$2" >"$1/input"' input "$FOLDER" "$1"
}

inside() {
    alice env -C "$FOLDER" TOPOAWARE_HOME="$OWN_HOME" "$@"
}

# flagged SRUN_ARGUMENT...: a job of its own on the usual nodes. It must succeed,
# and is in the journal afterwards.
flagged() {
    launch env -C "$FOLDER" TOPOAWARE_HOME="$OWN_HOME" \
        "$MPI_SRUN" "${STEP[@]}" --distribution=topoaware "$@"
    eventually is_settled
}

partners() {
    flagged /home/alice/partners "$@"
}

is_settled() {
    ! compgen -G "$LEARNT/*/*.*.*.*" >/dev/null
}

recordings() {
    find "$LEARNT" -name '*.profile' | wc -l
}

recorded() {
    ran_on "$BLOCK" && said "$1" && said '; recording this run'
}

reordered() {
    ran_on "$1" && said 'partners: communication time -'
}
