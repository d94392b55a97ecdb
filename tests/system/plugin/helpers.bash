# What the plugin's tests share. Their usual step has four ranks on n1 and n2,
# and the profile "pairs": ranks 0 and 2 talk, and so do 1 and 3.
# shellcheck shell=bash disable=SC2034,SC2154 # bats sets output and stderr

load ../cluster/helpers
load ../command/helper

FILES=$BATS_TEST_DIRNAME/plugin
STEP=(--nodelist 'n[1-2]' -N2 -n4 --ntasks-per-node=2)
BLOCK='n1 n1 n2 n2'
PAIRED='n1 n2 n1 n2'

# profile RANKS FROM:TO...: a Matrix Market file with 1 GB each way for a pair.
profile() {
    local pair
    echo '%%MatrixMarket matrix coordinate integer general'
    echo "$1 $1 $((2 * ($# - 1)))"
    for pair in "${@:2}"; do
        echo "$((${pair%:*} + 1)) $((${pair#*:} + 1)) 1000000000"
        echo "$((${pair#*:} + 1)) $((${pair%:*} + 1)) 1000000000"
    done
}

# plugin_cluster_up OPTION...: by default n1 and n3 under one switch, n2 and n4
# under another.
plugin_cluster_up() {
    cluster_up --nodes 4 --interleaved "$@"
    cp "$CLUSTER/etc/plugstack.conf" "$CLUSTER/etc/plugstack.original"
    alice cp "$FILES/where" "$FILES/batch" .
    profile 4 0:2 1:3 | put alice pairs.mtx
    alice topoaware profile add pairs pairs.mtx --for where
}

# Add settings to the plugin's line. Each srun and each step reads it anew.
plugin_settings() {
    sed "s|\$| $*|" "$CLUSTER/etc/plugstack.original" \
        >"$CLUSTER/etc/plugstack.conf"
}

# launch COMMAND...: run it as alice. It must succeed.
launch() {
    run --separate-stderr alice "$@"
    [ "$status" = 0 ] && return
    printf 'status %s\n%s\n%s\n' "$status" "$output" "$stderr" >&2
    return 1
}

# ran_on HOSTS [LABEL]: the hosts of `where LABEL` in the last launch, by rank.
ran_on() {
    same "$(awk -v label="${2:-step}" '$1 == label' <<<"$output" |
        sort -k2n | cut -d' ' -f3 | paste -sd' ')" "$1" || {
        echo "$stderr" >&2
        return 1
    }
}

plugin_lines() {
    grep '^topoaware: ' <<<"$stderr" || :
}

# said PART: the last launch printed one line of the plugin's, with this in it.
said() {
    contains "$(plugin_lines)" "$1" && same "$(plugin_lines | wc -l)" 1
}

said_nothing() {
    same "$(plugin_lines)" ''
}

# kept_block WHY: the usual step ran in block order, with one line of why.
kept_block() {
    ran_on "$BLOCK" && said 'keeping block order: ' && said "$1"
}
