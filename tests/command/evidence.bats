# report, fit, explain and the options of replay and probe.
# shellcheck disable=SC2154 # bats sets $stderr
load helper

setup() {
    command_setup
    printf '%s\n' 'SwitchName=a Nodes=n[1,3,5,7]' \
        'SwitchName=b Nodes=n[2,4,6,8]' 'SwitchName=top Switches=a,b' >tree.conf
    problem=(--profile stencil:8x2x2 --machine tree.conf --effort fast)
    scattered=("${problem[@]}" --nodes 'n[1-8]')
}

# times NAME SECONDS...: rows of a CSV of times.
times() {
    local seconds
    for seconds in "${@:2}"; do
        echo "$1,$seconds"
    done
}

verdict() {
    field '[.verdict, .measured]' topoaware report --json "$@"
}

@test "the report is one file: the verdict, then every figure" {
    { echo placement,seconds && times block 4 5 6 7 && times auto 1 2 2 3; } >t.csv
    topoaware report "${scattered[@]}" --replay t.csv -o page.html
    same "$(grep -Eom 1 '<h1>.*|<svg|<table' page.html)" \
        '<h1>Reordering is measurably faster</h1>'
    same "$(grep -c '^<svg' page.html)" 7
    contains "$(<page.html)" 'not a run time. Assumed about the machine: '
    # Nodes are named, in the order of their switches.
    same "$(grep -Eo '>n[1-8]<' page.html | uniq | head -n 8 | tr -d '<>\n')" \
        n1n3n5n7n2n4n6n8
    run ! grep -E 'src=|href=|url\(|<script|nan|inf' page.html
}

@test "the verdict follows the model" {
    same "$(verdict "${scattered[@]}")" '["gain",false]'
    same "$(verdict "${scattered[@]}" --algorithm random)" '["loss",false]'
    contains "$(topoaware report "${problem[@]}" --nodes n1,n3,n5,n7,n2,n4,n6,n8)" \
        '<h1>Nothing to gain: keep'
    contains "$(topoaware report "${scattered[@]}" --algorithm block)" \
        '<h1>Nothing to gain from this placement'
    contains "$(topoaware report "${scattered[@]}" --time-limit 1e-6)" \
        '<h1>Nothing to gain from this placement'
    contains "$(topoaware report "${problem[@]}" --nodes n1)" \
        'No traffic leaves a node'
}

@test "a measurement overrules the model" {
    { echo placement,seconds && times block 1 2 3 4 && times auto 5 6 7 8; } >t.csv
    same "$(verdict "${scattered[@]}" --replay t.csv)" '["loss",true]'
    { echo placement,seconds && times block 1 3 5 7 && times auto 2 4 6 8; } >t.csv
    same "$(verdict "${scattered[@]}" --replay t.csv)" '["none",true]'
}

@test "times are set against block, whatever their order and letter case" {
    { echo placement,seconds && times Auto 5 6 7 8 && times Block 1 2 3 4; } >t.csv
    same "$(verdict "${scattered[@]}" --replay t.csv)" '["loss",true]'
    { echo placement,seconds && times auto 1 2 3 4 5 && times block 21 22 23 24 25 &&
        times cyclic 11 12 13 14 15; } >t.csv
    same "$(verdict "${scattered[@]}" --algorithm cyclic --replay t.csv)" \
        '["gain",true]'
}

# undecided WHY OPTION...: the times in t.csv leave the verdict to the model.
undecided() {
    local said
    said=$(topoaware report --json --replay t.csv "${@:2}" 2>&1)
    contains "$said" 't.csv do not decide'
    contains "$said" '"measured": false'
    contains "$said" "$1"
}

@test "too few rounds are not taken for no gain" {
    { echo placement,seconds && times block 5 6 7 8 && times auto 1 1 2 2 &&
        times rcm 3 3 4 4; } >t.csv
    undecided 'rounds are too few' "${scattered[@]}"
    { echo placement,seconds && times block 9 && times auto 1 2 3 4; } >t.csv
    undecided 'rounds are too few' "${scattered[@]}"
}

@test "times of other placements decide nothing" {
    local aligned=("${problem[@]}" --nodes 'n[1,3,5,7,2,4,6,8]')
    { echo placement,WH,seconds && times block,80 5 6 7 8 &&
        times auto,50 1 2 3 4; } >t.csv
    same "$(verdict "${scattered[@]}" --replay t.csv)" '["gain",true]'
    undecided 'other placements than these' "${aligned[@]}"
    undecided 'a placement named rcm' "${scattered[@]}" --algorithm rcm
}

@test "a given order is judged by its own times, not by block's" {
    topoaware map -q "${scattered[@]}" -o hosts
    { echo placement,seconds && times block 11 12 13 14 15 &&
        times auto 1 3 5 7 9; } >t.csv
    undecided 'order given here was not timed' "${scattered[@]}" --hostfile hosts
    times hosts 2 4 5 6 8 >>t.csv
    same "$(verdict "${scattered[@]}" --hostfile ./hosts --replay t.csv)" \
        '["none",true]'
}

@test "a fitted model has its say in the verdict" {
    # Rows of a square exchange many bytes, and columns many messages.
    printf '%s\n' from,to,bytes,messages 0,1,90000000,1 2,3,90000000,1 0,2,1000,1000 \
        1,3,1000,1000 >square.csv
    topoaware machine import tree.conf >fitted.yaml
    printf '%s\n' time_model: '  version: 1' '  internode_messages: 1' >>fitted.yaml
    local square=(--profile square.csv --machine fitted.yaml --nodes 'n1,n3')
    same "$(verdict "${square[@]}" --objective time)" '["mixed",false]'
    # A time below zero is no prediction.
    echo '  base_seconds: -5000' >>fitted.yaml
    run ! grep 'fitted model' <(topoaware report "${square[@]}" --objective time)
}

@test "the report's figures are those of map and score" {
    topoaware map -q "${scattered[@]}" -o hosts
    local scored
    scored=$(field .hop_bytes topoaware score --json --profile stencil:8x2x2 \
        --machine tree.conf --hostfile hosts)
    same "$(field .after.hop_bytes topoaware report --json "${scattered[@]}")" \
        "$scored"
    same "$(field .after.hop_bytes topoaware report --json "${scattered[@]}" \
        --placement hosts)" "$scored"
}

@test "each figure is well-formed SVG, whatever the names hold" {
    local name=$'<b>&"\xff\x01' figure
    topoaware map -q "${scattered[@]}" -o "$name"
    { echo placement,seconds && times '<script>' 1 1 && times 'a&b' 2; } >t.csv
    for figure in replay nodes links methods ranks allocation; do
        topoaware report "${scattered[@]}" --placement "$name" --replay t.csv \
            --figure $figure | xmllint --noout -
    done
    topoaware report "${scattered[@]}" --placement "$name" --replay t.csv >page
    contains "$(<page)" '&#60;b&#62;&#38;&#34;??'
    run ! grep -F '<script' page
}

@test "long names stay apart in a figure" {
    contains "$(topoaware report "${scattered[@]}" --figure methods --algorithms \
        greedy-wh:candidates=4,greedy-wh:candidates=16)" '>greedy-wh…ates=16<'
}

@test "the page stays under 5 MB at 307,200 ranks" {
    printf '%s\n' 'format: 1' 'network: torus' 'dims: [25, 16, 24]' \
        'bandwidth: [5, 5, 5]' 'node_bandwidth: 5' 'nodes: n[1-9600]' >torus.yaml
    topoaware report --profile stencil:300x1024,shuffle=1 --machine torus.yaml \
        --nodes 'n[1-9600]' --algorithm cyclic --algorithms block -o page.html
    contains "$(<page.html)" '307200 ranks on 9600 nodes'
    [ "$(wc -c <page.html)" -lt 5000000 ]
}

@test "report refuses what it cannot draw" {
    refuses 2 'no figure is named' topoaware report "${scattered[@]}" --figure x
    refuses 1 'Nothing was timed' topoaware report "${scattered[@]}" --figure replay
    echo '{"format": "topoaware-replay", "version": 1, "ranks": 4,
        "placements": [{"name": "block", "seconds": [1]}]}' >t.json
    refuses 1 'for 4 ranks, not 32' topoaware report "${scattered[@]}" --replay t.json
    sed -i s/ranks/nodes/ t.json
    refuses 1 'for 4 nodes, not 8' topoaware report "${scattered[@]}" --replay t.json
}

# Runs in which seconds = 1 + 3 * max_congestion, whatever the hop-bytes.
known_runs() {
    local i
    echo seconds,hop_bytes,max_congestion
    for i in {1..12}; do
        echo "$((1 + 3 * i)),$((i * 7 % 13 * 1000)),$i"
    done
}

@test "fit finds known weights, and stores a model that map then minimises" {
    known_runs >runs.csv
    refuses 1 'topoaware fit' topoaware map "${scattered[@]}" --objective time
    same "$(field '[.base_seconds, .metrics.max_congestion.weight,
        .metrics.hop_bytes.weight, .held_out.spearman] | map(. * 1e6 | round)' \
        topoaware fit runs.csv --json --machine tree.conf -o fitted.yaml)" \
        '[1000000,3000000,0,1000000]'
    same "$(field '.after.max_congestion / .before.max_congestion' \
        topoaware map -q --json "${scattered[@]}" --machine fitted.yaml \
        --objective time)" 0.5
    topoaware fit runs.csv --machine fitted.yaml -o fitted.yaml
    same "$(grep -c time_model fitted.yaml)" 1
}

@test "fit refuses runs that can teach it nothing, and keeps the file" {
    known_runs | head -n 4 >few.csv
    refuses 1 'needs 4 runs' topoaware fit few.csv
    printf '%s\n' seconds,WH 4,1 3,2 2,3 1,4 >falling.csv
    echo kept >out.yaml
    run -1 topoaware fit falling.csv --machine tree.conf -o out.yaml
    contains "$output" 'nothing was stored'
    same "$(<out.yaml)" kept
    refuses 1 'no metric that all runs have' topoaware fit falling.csv --metrics MC
    { echo placement,seconds,WH && seq -f 'same,%.0f,1' 500001; } >many.csv
    refuses 1 'at most 1000000 runs' topoaware fit many.csv many.csv
}

@test "fit leaves out, aloud, a metric that some runs lack" {
    known_runs >runs.csv
    cut -d , -f 1,3 runs.csv >fewer.csv
    run --separate-stderr -0 topoaware fit --json runs.csv fewer.csv
    contains "$stderr" 'hop_bytes is left out, because fewer.csv lacks it'
    same "$(jq -c '[.runs, .spearman_hop_bytes]' <<<"$output")" '[12,null]'
    contains "$(topoaware fit runs.csv --metrics MC,ICM 2>&1)" \
        'internode_messages is left out'
}

@test "explain says why it has no record" {
    refuses 1 'no record of 12.0' topoaware explain 12.0
    refuses 1 'no record of any step' topoaware explain
    refuses 2 'task of an array' topoaware explain 12_.0
}

@test "explain opens the step records of release 0.1.0" {
    export TOPOAWARE_HOME=$BATS_TEST_DIRNAME/format-1
    same "$(field '.steps[] | [.applied, .argv, .profile, .move, .before.hop_bytes,
        [.nodes[].ranks]]' topoaware explain 1.0 --json)" \
        '[true,["echo","two words"],"pairs.mtx","ranks",8000000,[[0,2],[1,3]]]'
    contains "$(topoaware explain 2)" 'kept in block order'
    contains "$(topoaware explain 2)" 'no profile for true on 2 ranks'
}

@test "replay and probe check their options before they need MPI" {
    contains "$(topoaware replay --help)" --scale
    refuses 2 'srun --mpi=pmix' topoaware probe
    refuses 2 rounds topoaware replay --rounds 0
    refuses 2 'openmpi or mpich' topoaware probe --mpi lam
}
