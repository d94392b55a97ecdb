# How the demo talks.
# shellcheck shell=bash

heading() {
    printf '\n== %s\n' "$*"
}

show() {
    printf '$ %s\n' "$*"
    "$@"
}

# show_ranks TITLE HOSTFILE TITLE HOSTFILE: each node's ranks, side by side. Odd
# nodes are under the switch s0.
show_ranks() {
    awk -v left="$1" -v right="$3" 'FNR == 1 { file++ }
        { ranks[file, $1] = ranks[file, $1] sprintf("%3d", FNR - 1) }
        END {
            printf "switch  node   %-14s %s\n", left, right
            for (s = 0; s < 2; s++)
                for (n = s + 1; n <= 8; n += 2)
                    printf "s%d      n%d    %-14s %s\n", s, n, ranks[1, "n" n], ranks[2, "n" n]
        }' "$2" "$4"
}
