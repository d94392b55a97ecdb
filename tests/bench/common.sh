# What the benchmarks of mappers share: generated inputs and Markdown tables.
# They are called with the command, then the generator in papers/.
# shellcheck shell=bash disable=SC2016,SC2034 # Single quotes hold jq programs.
set -euo pipefail
shopt -s inherit_errexit
export LC_ALL=C
# So that map moves single ranks, whichever MPI this machine has.
export OMPI_MCA_coll=^han MPIR_CVAR_REDUCE_DEVICE_COLLECTIVE=0 \
    I_MPI_ADJUST_ALLGATHER=4

topoaware=$(realpath "$1")
inputs=$(realpath "$2")
shift 2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# table PROGRAM [JQ OPTION]...: print the rows that a jq program makes of all
# the results on stdin. The first row is the heading.
table() {
    jq --slurp --raw-output "${@:2}" '
        def fixed(digits): pow(10; digits) as $scale | (. * $scale | round) as $n
            | "\($n / $scale | floor).\($n % $scale + $scale | tostring | .[1:])";
        def geomean: map(log) | add / length | exp;
        def in_order(key): . as $all
            | reduce (.[] | key) as $k ([]; if index([$k]) then . else . + [$k] end)
            | map(. as $k | $all | map(select(key == $k)));
        ['"$1"'] | .[0], (.[0] | map("---")), .[1:][]
        | "| " + (map(tostring) | join(" | ")) + " |"'
    echo
}

# measure LABEL OPTION...: a line of JSON for each method that compare runs.
measure() {
    "$topoaware" compare --json --threads 1 --time-limit 3600 "${@:2}" |
        jq --compact-output --arg case "$1" '.methods[] | .case = $case'
}

# mesh RANKS DIMENSIONS: the name of a file of such traffic.
mesh() {
    [[ -e mesh-$1-$2.mtx ]] || "$inputs" mesh "$1" "$2" 1 >"mesh-$1-$2.mtx"
    echo "mesh-$1-$2.mtx"
}

# irregular WIDTH HEIGHT: the name of a file in which each rank of a plane
# sends to six others at random, at most three steps away.
irregular() {
    awk -v w="$1" -v h="$2" '
        function draw(n) { return (seed = seed * 16807 % 2147483647) % n }
        BEGIN {
            seed = 1
            print "%%MatrixMarket matrix coordinate integer general"
            print w * h, w * h, 6 * w * h
            for (e = 0; e < 6 * w * h; e++) {
                r = int(e / 6)
                x = (r % w + w + draw(7) - 3) % w
                y = (int(r / w) + h + draw(7) - 3) % h
                print r + 1, y * w + x + 1, 1000 + draw(9000)
            }
        }' >"irregular-$1x$2.mtx"
    echo "irregular-$1x$2.mtx"
}

# scattered NODES: a hostlist of runs of 1 to 13 nodes, with gaps between.
scattered() {
    awk -v left="$1" 'BEGIN {
        for (i = 1; left > 0; i++) {
            run = 1 + i * i * 7 % 13
            if (run > left) run = left
            left -= run
            printf "n[%d-%d]%s", at, at + run - 1, left ? "," : "\n"
            at += run + i * 5 % 11
        }
    }'
}

# on_tree NODES: set `where` to some nodes of a tapered tree.
on_tree() {
    local pods=$(($1 / 128 + 2))
    cat >tree.yaml <<EOF
network: tree
fanout: [24, 16, $pods]
bandwidth: [150, 800]
node_bandwidth: 12.5
nodes: n[0-$((384 * pods - 1))]
EOF
    where=(--machine tree.yaml --nodes "$(scattered "$1")")
}

on_dragonfly() {
    cat >dragonfly.yaml <<EOF
network: dragonfly
groups: 24
routers_per_group: 16
nodes_per_router: 4
routing: direct
bandwidth: {local: 25, global: 50}
node_bandwidth: 25
nodes: n[0-1535]
EOF
    where=(--machine dragonfly.yaml --nodes "$(scattered "$1")")
}

# on_torus X Y Z NODES SEED: set `where` to some free nodes of a Cray torus.
on_torus() {
    cat >torus.yaml <<EOF
network: torus
dims: [$1, $2, $3]
bandwidth: [9.38, 4.68, 9.38]
nodes_per_router: 2
node_bandwidth: 6
nodes: n[0-$((2 * $1 * $2 * $3 - 1))]
EOF
    where=(--machine torus.yaml --nodes "$("$inputs" allocation "$@")")
}
