#!/usr/bin/env bats
# mapd on the test cluster: a real scontrol, two real users, a real full disk.
# shellcheck disable=SC2016 # much is expanded inside the cluster
load ../command/helper
load ../cluster/helpers

SOCKET=/run/topoaware/mapd.sock
CACHE=/run/topoaware/cache

setup_file() {
    cluster_up --nodes 4 --cores 2 --interleaved --share "$TOPOAWARE_BUILD"
    for user in alice bob; do
        put $user pairs <<END
%%MatrixMarket matrix coordinate integer general
4 4 2
1 2 1000
3 4 1000
END
    done
    # No block order suits these pairs, not even one that follows the switches.
    alice sh -c 'sed "s/^1 2/1 4/; s/^3 4/2 3/" pairs >ends'
}

teardown_file() { cluster_down; }

teardown() {
    cat "$CLUSTER/log/head.mapd"
}

# restart LINE...: the head's mapd, with these settings and an empty cache.
restart() {
    cluster mapd head stop
    on head root rm -rf $CACHE/v1
    printf '%s\n' "$@" >"$CLUSTER/etc/mapd.yaml"
    chmod a+r "$CLUSTER/etc/mapd.yaml"
    cluster mapd head start --config /run/cluster/etc/mapd.yaml
}

# ask USER FILTER OPTION...
ask() {
    field "$2" "$1" "$TOPOAWARE_BUILD/tests/mapd/step" --profile ./pairs "${@:3}"
}

status_is() {
    same "$(field "$1" on head root topoaware status --json)" "$2"
}

settle() {
    eventually status_is '.workers + .queued + .connections' 0
}

hosts() {
    alice srun -N4 -m "$1" --topoaware-profile=./ends \
        --topoaware-time-limit=60 -l hostname | sort | cut -d' ' -f2 | xargs
}

step_is_reordered() {
    same "$(hosts topoaware | tr 4 2)" 'n1 n2 n2 n3'
}

@test "an unprivileged mapd takes the topology from Slurm, and follows it" {
    restart 'refresh_s: 0'
    same "$(on head root ps -o user:16= "$(cluster mapd head pid)" | xargs)" topoaware
    step_is_reordered
    status_is '[.machine, .machine_nodes]' '["slurm",4]'
    cp "$CLUSTER/etc/topology.conf" "$BATS_TEST_TMPDIR/old"
    printf '%s\n' 'SwitchName=a Nodes=n[1,4]' 'SwitchName=b Nodes=n[2,3]' \
        'SwitchName=top Switches=a,b' >"$CLUSTER/etc/topology.conf"
    on head root scontrol reconfigure
    partner_is() { same "$(ask alice '.node_of[1]' --pin-first)" "$1"; }
    eventually partner_is 3
    cat "$BATS_TEST_TMPDIR/old" >"$CLUSTER/etc/topology.conf"
    on head root scontrol reconfigure
    eventually partner_is 2
}

@test "in advisory mode, ranks stay in block order and the gain is logged" {
    restart 'advisory: true'
    run -0 --separate-stderr hosts topoaware
    same "$output" "$(hosts block)"
    # shellcheck disable=SC2154 # run sets it
    contains "$stderr" 'advisory mode; reordering gives hop-bytes -50%'
    grep 'hop_bytes=-50% .*advisory=yes' "$CLUSTER/log/head.mapd"
}

@test "one user can neither detect, read nor replace another's profile" {
    restart
    alice topoaware profile add secret pairs
    same "$(ask alice '[.after, .cached]' --profile secret)" '[4000,false]'
    settle
    same "$(ask bob .cause --profile secret)" profile
    # The same bytes, so the same hash: bob must still send them and wait.
    bob topoaware profile add secret pairs
    same "$(ask bob '[.after, .cached]' --profile secret)" '[4000,false]'
    status_is '[.mappings, .profile_hits, .answer_hits]' '[2,0,0]'
    bob topoaware profile add secret stencil:4
    same "$(ask bob .cause --profile secret)" none
    same "$(ask alice '[.after, .cached]' --profile secret)" '[4000,true]'
    run ! bob ls $CACHE/v1
    run ! bob ls ../alice/.local/share/topoaware/profiles
    run ! bob ls ../alice/.local/share/topoaware/steps
    run ! bob rm -f $SOCKET
    run -1 grep secret <<<"$(bob topoaware status --json)"
}

@test "a client trusts no mapd of another user's" {
    bob mapd --socket /tmp/bob/mapd.sock --cache /tmp/bob/cache
    run ask alice .refusal --socket /tmp/bob/mapd.sock
    said=$output
    run ask alice .cause --socket /tmp/bob/mapd.sock --daemon-user bob
    bob sh -c 'kill $(ss -Hlxp src /tmp/bob/mapd.sock | sed "s/.*pid=//; s/,.*//")'
    contains "$said" 'which is neither root nor topoaware'
    same "$output" none
}

@test "one user cannot starve another of connections" {
    restart 'limits: {idle_s: 3600}' 'quotas: {connections: {total: 8}}'
    alice "$TOPOAWARE_BUILD/tests/mapd/raw" $SOCKET 50 </dev/null >/dev/null 3>&- &
    eventually status_is '[.connections, .refusals.busy]' '[4,46]'
    same "$(ask alice .cause)" busy
    same "$(ask bob .after)" 4000
    cluster mapd head stop
    wait $!
}

@test "one user cannot starve another of workers" {
    local clients=()
    cat >"$CLUSTER/etc/worker" <<END
#!/bin/sh
# The first mapping never ends.
if [ "\$1" = map ] && mkdir /tmp/held; then exec sleep 600; fi
exec $TOPOAWARE_PREFIX/libexec/topoaware/mapd-worker "\$@"
END
    chmod 755 "$CLUSTER/etc/worker"
    restart 'quotas: {workers: {total: 2}}' 'worker: {program: /run/cluster/etc/worker}'
    for effort in fast normal best; do
        ask alice .cause --effort $effort >/dev/null 3>&- &
        clients+=($!)
    done
    eventually status_is '[.workers, .queued]' '[1,2]'
    eventually on head root test -d /tmp/held
    same "$(ask bob .after)" 4000
    status_is .queued 2
    cluster mapd head stop
    wait "${clients[@]}"
}

@test "one user cannot push another out of the cache" {
    restart 'quotas: {cache_mb: {total: 2}}'
    same "$(ask bob .cached)" false
    alice sh -c 'for seed in $(seq 12); do
        "$0" --profile stencil:4,shuffle=$seed >/dev/null; done' \
        "$TOPOAWARE_BUILD/tests/mapd/step"
    settle
    status_is .cache_entries 10
    same "$(ask bob .cached)" true
}

@test "on a full disk, steps are still reordered, and the cache then recovers" {
    restart
    cluster mapd head stop
    on head root sh -c "mount -t tmpfs -o size=64k,mode=755,uid=\$(id -u topoaware) full $CACHE &&
        ! cat /dev/zero >$CACHE/ballast 2>/dev/null"
    cluster mapd head start
    step_is_reordered
    settle
    status_is .cache_entries 0
    same "$(on head root ls $CACHE/v1)" ''
    on head root rm $CACHE/ballast
    step_is_reordered
    eventually status_is .cache_entries 2
}
