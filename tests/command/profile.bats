#!/usr/bin/env bats
# topoaware profile, and the shipped patterns.

load helper
load recording

setup() {
    command_setup
    export TOPOAWARE_PROFILE_PATH=$BATS_TEST_TMPDIR/site
    printf '0,5,0\n5,0,70\n0,70,0\n' >path.csv
}

# flows PROFILE [OPTION...]: its entries on one line, as FROM>TO:VALUE.
flows() {
    entries "$@" | awk '{ printf "%s%s>%s:%s", (NR > 1 ? " " : ""), $1, $2, $3 }'
}

shown() {
    field "$1" topoaware profile show --json "${@:2}"
}

# rank_file RANK PEER BYTES: what Open MPI writes for one of two ranks.
rank_file() {
    printf '# POINT TO POINT\nE\t%d\t%d\t%d bytes\t2 msgs sent\n' "$@"
    printf '# COLLECTIVES\nD\tMPI_COMM_WORLD\tprocs: 0,1\n'
    printf 'O2A\t%d\t0 bytes\t0 msgs sent\n' "$1"
}

@test "add, list, show, export and remove" {
    gzip path.csv
    run -0 topoaware profile add it path.csv.gz --for /opt/bin/app --pin 0,2
    same "$output" "added it: 3 ranks, for app"
    same "$(stat -c %a home/profiles home/profiles/it.profile | xargs)" "700 600"
    same "$(shown '[.ranks, .entries, .bytes, .executable, .pins]' it)" \
        '[3,4,150,"app",[0,2]]'
    same "$(topoaware profile list | awk '$2 == "user"' | xargs)" "it user 3 app"
    same "$(topoaware profile export it)" \
        "%%MatrixMarket matrix coordinate integer general
3 3 4
1 2 5
2 1 5
2 3 70
3 2 70"
    echo 0,1,x >bad.csv
    refuses 1 "bad.csv:1: 'x' is not a number" topoaware profile add it bad.csv
    refuses 2 "cannot name a profile" topoaware profile add ../it stencil:4
    same "$(shown .bytes it)" 150
    topoaware profile remove it
    refuses 1 "it: no such profile or file" topoaware profile show it
}

@test "Open MPI's files are taken as one run, and none may be missing" {
    mkdir run
    rank_file 0 1 10 >run/p.0.prof
    rank_file 1 0 20 >run/p.1.prof
    topoaware profile add it run/p.*.prof
    same "$(flows it), $(flows run), $(flows run/p --messages)" \
        "0>1:10 1>0:20, 0>1:10 1>0:20, 0>1:2 1>0:2"
    refuses 1 "the file of rank 1 is missing" \
        topoaware profile add it run/p.0.prof
}

@test "a name that hides a recording says so" {
    rank_file 0 1 10 >wrf.0.prof
    rank_file 1 0 20 >wrf.1.prof
    run -0 topoaware profile add it wrf
    contains "$output" "wrf is taken as the shipped profile"
    same "$(flows ./wrf)" "0>1:10 1>0:20"
}

@test "sources are merged with weights, or placed side by side" {
    topoaware profile add sum path.csv stencil:1d,bytes=100 --weights 2,0.5
    same "$(flows sum)" "0>1:60 0>2:50 1>0:60 1>2:190 2>0:50 2>1:190"
    topoaware profile add pair stencil:2,bytes=4 --pin 1
    topoaware profile add both path.csv pair --side-by-side
    same "$(flows both)" "0>1:5 1>0:5 1>2:70 2>1:70 3>4:8 4>3:8"
    same "$(shown .pins both)" "[4]"
    refuses 1 "only placed side by side" topoaware profile add it path.csv pair
    refuses 2 "--weights needs 2" topoaware profile add it sum sum --weights 1
    topoaware profile add io stencil:2,bytes=4 tileio:1x2,bytes=8,lines=1 \
        --kind-weight file=0.5
    same "$(flows io --kind file), $(flows io)" "0>1:8 1>0:8, 0>1:12 1>0:12"
}

@test "a sparse matrix and a partition give the traffic of its product" {
    printf '%s\n' '%%MatrixMarket matrix coordinate real general' '4 4 5' \
        '1 3 -1.5' '2 3 2' '2 4 2' '4 1 1' '1 2 1' >a.mtx
    printf '%s\n' 0 0 1 2 >a.part
    topoaware profile add it a.mtx --partition a.part
    same "$(flows it)" "0>2:8 1>0:8 2>0:8"
    topoaware profile add it a.mtx --partition block --ranks 2
    same "$(flows it), $(flows it --messages)" "0>1:8 1>0:16, 0>1:1 1>0:1"
    echo 1 >>a.part
    refuses 1 "has 5 numbers, but the matrix has 4 rows" \
        topoaware profile add it a.mtx --partition a.part
}

@test "a small grid's pattern serves a large run" {
    topoaware profile export stencil:4x3x3,periodic=no,weights=1x2x1 -o small.mtx
    run -0 topoaware profile show small.mtx
    contains "$output" "as a pattern    stencil:4x3x3,periodic=no,weights=1x2x1"
    topoaware profile add large "$(shown .grid.scaled_pattern small.mtx)"
    same "$(shown .pattern large --ranks 1000)" \
        stencil:10x10x10,periodic=no,weights=1x2x1
    refuses 1 "for 36 ranks, not 72" topoaware profile show small.mtx --ranks 72
    topoaware profile export stencil:5x5,shuffle=1 -o shuffled.mtx
    same "$(shown '.grid | [.dims, .pattern]' shuffled.mtx)" "[[5,5],null]"
}

@test "the user's profiles come before the site's, and those before ours" {
    local scopes='[.profiles[] | select(.name == "wrf") | .scope]'
    same "$(field "$scopes" topoaware profile list --json)" '["shipped"]'
    refuses 1 "it is a shipped profile" topoaware profile remove wrf
    (umask 077 && topoaware profile add wrf stencil:2 --site)
    same "$(stat -c %a site site/wrf.profile | xargs)" "755 644"
    same "$(field "$scopes" topoaware profile list --json)" '["site"]'
    topoaware profile add wrf path.csv
    same "$(shown .ranks wrf)" 3
    refuses 1 "only a pattern" topoaware profile show wrf:2x2
    topoaware profile remove wrf
    same "$(shown .ranks wrf)" 2
}

@test "shipped patterns say how they were checked, and guess no grid" {
    run -0 field '.profiles[] | select(.scope == "shipped" and
        .executable == null and (.origin | contains(" Checked: "))) | .name' \
        topoaware profile list --json
    same "${lines[*]}" "amg hpcg lammps lulesh milc wrf"
    same "$(shown .pattern wrf --ranks 72 2>&1)" stencil:8x9,periodic=no,order=first
    contains "$(shown .pattern hpcg --ranks 32)" stencil:4x4x2,
    same "$(shown .most_partners lulesh --ranks 27)" 26
    same "$(shown .pattern milc:2x2x2x4,bytes=8)" \
        stencil:2x2x2x4,order=first,bytes=8
    refuses 1 "as NAME:XxYxZ" topoaware profile show hpcg --ranks 24
    refuses 1 "as NAME:XxYxZ" topoaware profile show lammps --ranks 64
    refuses 1 "has 3 axes, not 2" topoaware profile show amg:4x4
    refuses 1 "for 8 ranks, not 9" topoaware profile show amg:2x2x2 --ranks 9
}

@test "the shipped pattern of LAMMPS has the neighbours of a real run" {
    command -v lmp >/dev/null || skip "LAMMPS is not installed"
    recording_setup
    OMP_NUM_THREADS=1 topoaware record --name it -- timeout -k 5 120 \
        mpiexec.openmpi -n 6 lmp -in "$BATS_TEST_DIRNAME/../recorder/melt.lammps" \
        -var cells 8 -var steps 2 -log log -screen none
    grid=$(awk '/MPI processor grid/ { print $1 "x" $3 "x" $5 }' log)
    same "$(entries it --kind point-to-point | cut -d' ' -f1,2)" \
        "$(entries "lammps:$grid" | cut -d' ' -f1,2)"
}

@test "input past a limit is refused in little memory" {
    # shellcheck disable=SC2317 # `run` calls it
    capped() (ulimit -v 200000 && exec topoaware profile show "$@")
    local banner='%%MatrixMarket matrix coordinate integer general'
    refuses 1 "4194305 ranks; the limit" \
        capped <(printf '%s\n4194305 4194305 0\n' "$banner")
    refuses 1 "entries; the limit" capped <(printf '%s\n9 9 134217729\n' "$banner")
    refuses 1 "ends after 0" capped <(printf '%s\n9 9 134217728\n' "$banner")
    refuses 1 "ranks; the limit" capped <(printf '4194305\n0 1 1\n')
    refuses 1 "ranks; the limit" capped <(printf '4194305 1\n2\n1\n')
    refuses 1 "entries; the limit" capped <(printf '0\n9 134217729\n0 000\n')
    refuses 1 "limit of 134217728 entries" topoaware profile export alltoall:20000
    refuses 1 "limit of 8589934592 pairs" capped alltoall:2x100000
    refuses 1 "limit of 134217728 entries" capped stencil:5d,diagonals --ranks 1000000
    truncate -s 5G huge
    refuses 1 "limit" capped huge
}

@test "dense traffic is counted in full without its pairs" {
    capped() (ulimit -v 200000 && exec topoaware profile "$@")
    capped show alltoall:20000,bytes=2 --json |
        jq -e '.entries == 20000 * 19999 and .bytes == 2 * .entries'
    capped add dense alltoall:2x3000,bytes=4 stencil:2x3000,bytes=1 --weights 3,1
    capped show dense --json | jq -e '.entries == 6000 * 3000 and
        .kinds.collective.bytes == 12 * .entries and .communicators == 3002 and
        .calls.Alltoallv.count == 3 * 3002 and (.phases | length) == 1'
}
