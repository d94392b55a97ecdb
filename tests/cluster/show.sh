# How the demo talks.
# shellcheck shell=bash

heading() {
    printf '\n== %s\n' "$*"
}

show() {
    printf '$ %s\n' "$*"
    "$@"
}

# show_ranks BLOCK_HOSTFILE OTHER_HOSTFILE: each node's ranks, side by side. Odd
# nodes are under the switch s0.
show_ranks() {
    awk 'FNR == 1 { file++ }
        { ranks[file, $1] = ranks[file, $1] sprintf("%3d", FNR - 1) }
        END {
            printf "switch  node   %-14s %s\n", "block", "topoaware"
            for (s = 0; s < 2; s++)
                for (n = s + 1; n <= 8; n += 2)
                    printf "s%d      n%d    %-14s %s\n", s, n, ranks[1, "n" n], ranks[2, "n" n]
        }' "$1" "$2"
}
