# What the tests of commands share. They need neither Slurm nor root.
bats_require_minimum_version 1.5.0

# Call from setup(): work in an empty folder, with an empty store of profiles,
# outside any Slurm job.
command_setup() {
    PATH=${TOPOAWARE_PREFIX:+$TOPOAWARE_PREFIX/bin:$TOPOAWARE_PREFIX/sbin:}$PATH
    unset "${!SLURM_@}" TOPOAWARE_PROFILE
    export TOPOAWARE_HOME=$BATS_TEST_TMPDIR/home
    # So that map moves single ranks, whichever MPI this machine has.
    export OMPI_MCA_coll=^han MPIR_CVAR_REDUCE_DEVICE_COLLECTIVE=0 \
        I_MPI_ADJUST_ALLGATHER=4
    # Without this, Slurm's commands would look for a controller in DNS.
    export SLURM_CONF=$BATS_TEST_TMPDIR/slurm.conf
    : >"$SLURM_CONF"
    cd "$BATS_TEST_TMPDIR" || return
}

# same ACTUAL EXPECTED
same() {
    [[ $1 == "$2" ]] && return
    printf 'expected: %s\nbut got:  %s\n' "$2" "$1" >&2
    return 1
}

# contains TEXT PART
contains() {
    [[ $1 == *"$2"* ]] && return
    printf 'expected a part: %s\nin: %s\n' "$2" "$1" >&2
    return 1
}

# refuses STATUS MESSAGE COMMAND...: it must exit with STATUS, print nothing on
# stdout, and have MESSAGE in its stderr.
refuses() {
    local expected=$1 message=$2 code=0 said
    shift 2
    said=$("$@" 2>&1 >"$BATS_TEST_TMPDIR/refused.out") || code=$?
    contains "$said" "$message" && same "$code" "$expected" &&
        same "$(<"$BATS_TEST_TMPDIR/refused.out")" ""
}

# field FILTER COMMAND...: one value of the command's JSON, picked by jq.
field() {
    local filter=$1 json
    shift
    json=$("$@") && jq --raw-output --compact-output "$filter" <<<"$json"
}

# eventually COMMAND...: retry until it succeeds, for $PATIENCE_S seconds at most.
# Only the last try shows its errors.
eventually() {
    local deadline=$((SECONDS + ${PATIENCE_S:-120}))
    until "$@" 2>/dev/null; do
        [ "$SECONDS" -lt "$deadline" ] || { "$@"; return; }
        sleep 0.02
    done
}

# is_gone PID: a zombie counts.
is_gone() {
    ! grep -qs '^State:.[^Z]' "/proc/$1/status"
}
