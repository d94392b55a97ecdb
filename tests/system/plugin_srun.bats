#!/usr/bin/env bats
# Every way to ask srun for topoaware, and what the step then looks like.
# shellcheck disable=SC2016,SC2153,SC2154 # scripts expand in the cluster; bats sets stderr

load plugin/helpers

setup_file() { plugin_cluster_up; }
teardown_file() { cluster_down; }

@test "the flag reorders a bare srun, and says so in one line" {
    launch srun "${STEP[@]}" --distribution=topoaware ./where
    ran_on "$PAIRED"
    [[ $stderr =~ ^'topoaware: pairs: hop-bytes -100%, busiest link -100%, '[0-9.]+' s'$ ]]
}

@test "without the flag, srun and its tasks see nothing of the plugin" {
    local show=(env TOPOAWARE_PROFILE=pairs srun "${STEP[@]}" sh -c './where; env')
    launch "${show[@]}"
    ran_on "$BLOCK"
    same "$stderr" ''
    local with_plugin=$output
    : >"$CLUSTER/etc/plugstack.conf"
    launch "${show[@]}"
    plugin_settings
    same "$(cut -sd= -f1 <<<"$with_plugin" | sort)" "$(cut -sd= -f1 <<<"$output" | sort)"
}

@test "every spelling of the option works" {
    local spelling
    for spelling in '-m topoaware' -Emtopoaware --dist=topoaware \
        '--distribution TopoAware' '-m cyclic -m topoaware' --topoaware \
        '--topoaware -m block:block'; do
        # shellcheck disable=SC2086
        launch srun "${STEP[@]}" $spelling ./where
        ran_on "$PAIRED"
    done
}

@test "second-level values reach Slurm" {
    local levels
    for levels in :cyclic :block:block,Pack ,NoPack; do
        launch srun -v "${STEP[@]}" -m "block$levels" ./where
        local expected
        expected=$(grep '^srun: distribution' <<<"$stderr")
        launch srun -v "${STEP[@]}" -m "topoaware$levels" ./where
        ran_on "$PAIRED"
        contains "$stderr" "$expected"
    done
}

@test "wrong values get Slurm's own error" {
    local value
    for value in topoawarex topoaware:nonsense; do
        run ! alice srun -m "$value" true
        contains "$output" 'Invalid --distribution'
    done
}

@test "the environment turns it on, and an explicit distribution off" {
    launch env SLURM_DISTRIBUTION=topoaware:cyclic srun "${STEP[@]}" ./where
    ran_on "$PAIRED"
    local off
    for off in --distribution=block --topoaware=off; do
        launch env SLURM_DISTRIBUTION=topoaware srun "${STEP[@]}" $off ./where
        ran_on "$BLOCK"
        said_nothing
    done
    launch srun "${STEP[@]}" -m topoaware -m block ./where
    ran_on "$BLOCK"
}

@test "the application's own arguments are left alone" {
    launch srun -n1 echo -m topoaware
    same "$output" '-m topoaware'
    said_nothing
}

@test "srun -Q reorders in silence" {
    launch srun -Q "${STEP[@]}" -m topoaware ./where
    ran_on "$PAIRED"
    same "$stderr" ''
}

@test "the option names a profile before the variable, and that before the executable" {
    profile 4 0:3 1:2 | put alice ends.mtx
    launch env TOPOAWARE_PROFILE=ends.mtx srun "${STEP[@]}" -m topoaware ./where
    ran_on 'n1 n2 n2 n1'
    launch env TOPOAWARE_PROFILE=ends.mtx srun "${STEP[@]}" -m topoaware \
        --topoaware-profile=pairs ./where
    ran_on "$PAIRED"
}

@test "a named algorithm is applied even when it is worse" {
    profile 4 0:1 2:3 | put alice near.mtx
    launch srun "${STEP[@]}" -m topoaware --topoaware-profile=near.mtx ./where
    kept_block 'no better order'
    launch srun "${STEP[@]}" -m topoaware --topoaware-profile=near.mtx \
        --topoaware-algorithm=cyclic ./where
    ran_on "$PAIRED"
}

@test "rank 0 stays on the first node unless told otherwise" {
    # n1 has three ranks and n2 two. Ranks 0 and 4 belong on n2.
    profile 5 0:4 1:2 2:3 1:3 | put alice five.mtx
    local step=(srun --nodelist 'n[1-2]' -n5 -m 'topoaware,NoPack' --topoaware-profile=five.mtx)
    launch salloc -Q --nodelist 'n[1-2]' --exclusive "${step[@]}" ./where
    contains "$output" 'step 0 n1'
    launch salloc -Q --nodelist 'n[1-2]' --exclusive "${step[@]}" --topoaware-pin=none ./where
    ran_on 'n2 n1 n1 n1 n2'
}

@test "labels, input, exit codes and Slurm's variables follow the new ranks" {
    run --separate-stderr alice srun "${STEP[@]}" -m topoaware --label --input=1 \
        --topoaware-profile=pairs bash -c \
        'echo $HOSTNAME $SLURM_NODEID $SLURM_LOCALID $SLURM_GTIDS $(cat); exit $SLURM_PROCID' <<<hello
    same "$status" 3
    same "$(sort <<<"$output")" '0: n1 0 0 0,2
1: n2 1 0 1,3 hello
2: n1 0 1 0,2
3: n2 1 1 1,3'
}

@test "listing the plugin twice, or two copies of it, does no harm" {
    local line library
    line=$(<"$CLUSTER/etc/plugstack.original")
    read -r _ library _ <<<"$line"
    ln -s "$library" "$CLUSTER/etc/link.so"
    cp "$library" "$CLUSTER/etc/copy.so"
    for library in link copy; do
        printf '%s\noptional /run/cluster/etc/%s.so\n' "$line" $library \
            >"$CLUSTER/etc/plugstack.conf"
        launch salloc -Q "${STEP[@]}" -m topoaware srun ./where
        ran_on "$PAIRED"
        said 'pairs: hop-bytes'
    done
    plugin_settings
}
