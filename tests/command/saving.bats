#!/usr/bin/env bats
# Every command gives the same expected saving, and time comes first.
load helper
load ../mapd/helpers

setup() {
    mapd_setup
    printf '%s\n' from,to,bytes,messages {0\,2,2\,0,1\,3,3\,1},1000000000,1000 >far
    printf '%s\n' from,to,bytes,messages {0\,1,1\,0,2\,3,3\,2},1000000000,1000 >near
    where=(--machine topology.conf --nodes 'n[1-2]')
}

teardown() { mapd_teardown; }

@test "map, score, compare and report agree on the saving" {
    local problem=(--profile ./far "${where[@]}") saving
    topoaware map "${problem[@]}" -o hosts 2>said
    grep -E 'far: communication time -[0-9.]+% \(by guessed bandwidths\), hop-bytes -100%, busiest link -100%, ' said
    saving=$(field .saving topoaware map "${problem[@]}" --json)
    same "$(jq -c '[.share > 0.02, .after_seconds < .before_seconds, .seconds,
        .guessed_bandwidths, .drawback]' <<<"$saving")" '[true,true,null,true,null]'
    same "$(field .saving topoaware score "${problem[@]}" --json hosts)" "$saving"
    same "$(field .saving topoaware report "${problem[@]}" --json)" "$saving"
    same "$(field '.methods[1].saving' topoaware compare "${problem[@]}" \
        --algorithms auto --json)" "$saving"
    contains "$(topoaware score "${problem[@]}" hosts)" \
        'Against the baseline: communication time -'
    contains "$(topoaware compare "${problem[@]}" --algorithms auto)" \
        'auto       communication time -'
    topoaware report "${problem[@]}" -o page.html
    contains "$(<page.html)" '>The whole run<'
    contains "$(<page.html)" '2 of 4 ranks change their node'
}

@test "a profile of bytes alone has no saving" {
    same "$(field 'has("saving")' topoaware map --profile ./pairs "${where[@]}" --json)" false
    run -1 grep 'Time by phase' <(topoaware report --profile ./pairs "${where[@]}")
}

@test "map says why it keeps the order, and that a named algorithm loses" {
    topoaware map --profile ./near "${where[@]}" -o hosts 2>said
    contains "$(<said)" 'none is sure to save 2% of the communication time'
    topoaware map --profile ./near "${where[@]}" --algorithm cyclic -o hosts 2>said
    contains "$(<said)" 'communication time +'
    contains "$(<said)" 'this order is expected to be slower'
}

@test "a step's record keeps the saving, and is still of version 1" {
    start_mapd --machine topology.conf
    step --profile ./near >/dev/null
    same "$(field '.steps[0].saving' topoaware explain --json)" \
        "$(field .saving topoaware map --profile ./near --machine topology.conf \
            --nodes 'n[1-4]' --json)"
    contains "$(topoaware explain)" 'in short     communication time -'
    cmp -n 8 "$TOPOAWARE_HOME"/steps/* <(printf 'TOPO\1\0\0\0')
}

@test "the library gives times only where it knows them" {
    cat >times.c <<'END'
#include <stdio.h>
#include <topoaware.h>
int main(int argc, char **argv)
{
    const char *hosts[] = {"n1", "n1", "n2", "n2"};
    struct topoaware *m = topoaware_create();
    uint32_t rank[4];
    double before, after;

    if (argc != 3 || topoaware_set_hosts(m, hosts, 4) ||
        topoaware_add_profile(m, argv[1]) || topoaware_map(m, rank) ||
        topoaware_score(m, argv[2], &before, &after))
        puts(topoaware_error(m));
    else
        puts(after < before ? "less" : "no less");
}
END
    cc -o times times.c -I"$TOPOAWARE_PREFIX/include" -L"$TOPOAWARE_PREFIX/lib" \
        -Wl,-rpath,"$TOPOAWARE_PREFIX/lib" -ltopoaware
    same "$(./times ./far communication_seconds)" less
    contains "$(./times ./far run_seconds)" 'recorded run is unknown'
    contains "$(./times ./pairs communication_seconds)" 'only bytes'
}
