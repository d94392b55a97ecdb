# The parts of `part` that put learning and `trial` to the test.
# shellcheck shell=bash disable=SC2016,SC2154 # jq's programs; part sets here

ROD=(lmp -in "$here/melt.lmp" -var nx 32 -var ny 8 -var nz 8 -log none -screen none)

# trial RANKS SRUN_ARGUMENT...: a line of JSON.
trial() {
    salloc -Q -N 8 -n "$1" topoaware trial --json -- \
        "$here/../../cluster/mpi-srun" -N 8 -n "$@" 2>messages |
        jq --compact-output '{verdict, ratio, ratio_low, ratio_high, p_value}' ||
        { tail -n 20 messages >&2 && return 1; }
}

# The wrong profile makes an order that parts the true neighbours.
gain_and_loss() {
    local wrong='--topoaware-profile=stencil:8x2x2,shuffle=1'
    echo "With what was learnt:"
    trial 32 "${ROD[@]}" | tee gain.json
    expect "trial finds the gain" '.verdict == "faster"' gain.json
    echo "With a wrong profile:"
    trial 32 "$wrong" "${ROD[@]}" | tee loss.json
    expect "trial finds the loss" '.verdict == "slower"' loss.json
    launch -n 32 -m topoaware "$wrong" "${ROD[@]}" 2>&1 | tee line
    expect "that order is off" --raw-input 'test("keeping block order: a trial")' line
}

same_order() {
    local i
    for ((i = 0; i < ${TRIES:-20}; i++)); do
        trial 8 --topoaware-algorithm=block "${ROD[@]/#32/16}"
    done | tee tries.json
    expect "19 in 20 comparisons of block order with itself are noise" --slurp \
        '20 * (map(select(.verdict == "within noise")) | length) >= 19 * length' tries.json
}

# step_seconds SRUN_OPTION...: of the whole srun, with a home that knows nothing.
step_seconds() {
    local start=$EPOCHREALTIME
    TOPOAWARE_HOME=$(mktemp -d -p "$PWD") launch -Q -n 32 "$@" "${ROD[@]}"
    jq --null-input "$EPOCHREALTIME - $start"
}

cost_of_learning() {
    local i
    for ((i = 0; i < 3 * REPEATS; i++)); do
        echo "{\"block\": $(step_seconds), \"learning\": $(step_seconds -m topoaware)," \
            "\"control\": $(step_seconds)}"
    done >steps.json
    echo "The whole srun, median (range) of $i interleaved repeats:"
    summarise steps.json
    expect "a step that is recorded ends within 1.1 times a plain one" --slurp \
        'def median: sort | .[length / 2 | floor];
        (map(.learning) | median) <= 1.1 * (map(.block) | median)' steps.json
}
