#!/usr/bin/env bats
# A real mapd, worker and child, with a stand-in for the plugin.
load helper
load ../mapd/helpers

setup() { mapd_setup; }
teardown() { mapd_teardown; }

@test "an answer is mapped once, then cached, also across a restart" {
    start_mapd --machine topology.conf
    step --pin-first >first
    same "$(jq -c '[.before, .after, .cached, .node_of[:2], .pins]' first)" \
        '[8000,4000,false,[0,2],[0]]'
    same "$(jq -r .machine first)" "$(realpath topology.conf)"
    same "$(ask .cached --pin-first --job 2)" true
    settle
    status_is '[.requests, .mappings, .answer_hits]' '[2,1,1]'
    stop_mapd
    start_mapd --machine topology.conf
    same "$(ask '[.cached, .node_of]' --pin-first)" \
        "$(jq -c '[true, .node_of]' first)"
    status_is .mappings 0
}

@test "the profile is sent once, and whatever changes the answer misses" {
    start_mapd --machine topology.conf
    maps_pairs
    settle
    for option in --pin-first --effort=fast --objective=hops \
        --algorithm=cyclic --nodes='n[4,3,2,1]' --pmi-bytes=500; do
        same "$(ask '[.cause, .cached]' "$option")" '["none",false]'
    done
    same "$(ask .cached --effort=FAST)" true
    status_is '[.mappings, .profile_hits]' '[7,6]'
    sed -i 's/1 2 1000/1 2 3000/' pairs
    same "$(ask .before)" 16000
}

@test "the order is the one that topoaware map gives, on any threads" {
    local problem=(--profile 'stencil:8x8,shuffle=3' --nodes 'n[1-4]')
    WORKER='threads: 3' configure
    start_mapd --machine topology.conf
    same "$(ask '.node_of[] | "n\(. + 1)"' "${problem[@]}" --counts 16 --pin-first)" \
        "$(topoaware map "${problem[@]}" --tasks-per-node 16 --pin 0 --move ranks \
            --machine topology.conf --threads 1)"
    same "$(ask '.by_locality | length' "${problem[@]}" --counts 16)" 64
}

@test "the child finds a profile by executable, and records the step" {
    start_mapd --machine topology.conf
    topoaware profile add mine pairs --for solver
    same "$(field '[.profile, .why, .after]' \
        "$HELPERS/step" --socket "$SOCKET" --job 7 /opt/solver -v)" \
        '["mine","registered for solver at 4 ranks",4000]'
    stop_mapd
    same "$(ask '[.cause, .profile]' --profile mine --job 8)" '["daemon","mine"]'
    same "$(ls "$TOPOAWARE_HOME/steps")" $'7.0+0@7\n8.0+0@8'
    grep -aq 'mapd is not running' "$TOPOAWARE_HOME/steps/8.0+0@8"
}

@test "bad requests and profiles are refused with their cause" {
    configure 'limits: {ranks: 8}'
    start_mapd --machine topology.conf
    contains "$(refusal --algorithm quick)" "request: no algorithm is named 'quick'"
    contains "$(refusal --objective time)" 'request: '
    contains "$(refusal --nodes n1,n2,n3,n1)" "request: the step's nodes"
    contains "$(refusal --profile absent)" 'profile: '
    contains "$(refusal --counts 2)" 'profile: '
    echo '9 9 x' >>pairs
    contains "$(refusal)" 'pairs:5'
    same "$(ask .cause --profile stencil:8 --counts 2)" none
    same "$(refusal --profile stencil:9 --counts '3,2(x3)')" \
        'limit: 9 ranks; this site maps at most 8'
}

@test "nonsense, other versions and oversized messages are refused at once" {
    configure 'limits: {idle_s: 3600}'
    start_mapd --machine topology.conf
    send() { printf '%b' "$1" | "$HELPERS/raw" "$SOCKET" 1; }
    same "$(send 'GET / HTTP/1.1\r\n\r\n')" 'request: not a topoaware message'
    contains "$(send 'TOPO\1\0\0\0\1\0\0\0\0\0\0\0')" 'protocol version 1, of another'
    contains "$(send 'TOPO\x02\0\0\0\x05\0\0\0\xff\0\0\0')" 'unexpected message'
    same "$(send 'TOPO\x02\0\0\0\x01\0\0\0\x01\0\0\x01')" \
        'limit: a message of 16777217 bytes; the limit is 16777216'
    contains "$(send 'TOPO\x02\0\0\0\x01\0\0\0\x02\0\0\0ab')" 'cut off'
    maps_pairs
}

@test "a client that stalls is sent away" {
    configure 'limits: {idle_s: 0.2}'
    start_mapd --machine topology.conf
    same "$(printf TOPO | "$HELPERS/raw" "$SOCKET" 1)" \
        'timeout: the request did not reach mapd in time'
}

@test "identical requests share one mapping, which outlives the first client" {
    local clients=()
    hold_workers
    start_mapd --machine topology.conf
    start_client
    eventually status_is .workers 1
    for job in 2 3 4; do
        step --job $job >answer$job &
        clients+=($!)
    done
    eventually status_is .connections 4
    kill_client
    eventually status_is .cancelled 1
    touch go
    wait "${clients[@]}"
    same "$(jq -sc 'map(.after)' answer?)" '[4000,4000,4000]'
    status_is '[.mappings, .answers]' '[1,3]'
}

@test "a pmi2 map too long for the best order gets a shorter one, or a pointer" {
    local problem=(--profile stencil:16x16x8 --nodes 'n[1-32]' --counts 64)
    printf 'SwitchName=s%s Nodes=n[%s]\n' 0 "$(seq -s, 1 2 31)" 1 "$(seq -s, 2 2 32)" \
        >topology.conf
    echo 'SwitchName=top Switches=s[0-1]' >>topology.conf
    start_mapd --machine topology.conf
    # Without the plugin, the map must fit as Slurm writes it.
    for plugin in --pmi-renumbers ''; do
        step "${problem[@]}" --effort fast --pin-first --pmi-bytes 990 ${plugin:+"$plugin"} >answer
        same "$(jq -c '[.cached, .fitted, .map_bytes <= 990, .after < .before]' answer)" \
            '[false,true,true,true]'
    done
    contains "$(jq -r '.notes[]' answer)" '--mpi=pmix'
    step "${problem[@]}" --algorithm random --pmi-bytes 990 >answer
    same "$(jq -r .cause answer)" pmi
    contains "$(jq -r .refusal answer)" 'pmi2 allows 990; --mpi=pmix allows more'
}

@test "site defaults and advisory mode follow a reload; a bad one changes nothing" {
    start_mapd --machine topology.conf
    same "$(ask '[.effort, .advisory]')" '["normal",false]'
    same "$(ask .advisory --advisory)" true
    configure 'advisory: true' 'defaults: {effort: fast}'
    reload_mapd
    same "$(ask '[.effort, .advisory, .after]')" '["fast",true,4000]'
    same "$(ask .effort --effort best)" best
    configure 'defaults: {effort: hasty}'
    reload_mapd
    grep 'reload failed.*mapd.yaml:3: effort: no effort is named' log
    same "$(ask '[.effort, .advisory]')" '["fast",true]'
    grep 'hop_bytes=-50% .* advisory=yes' log
}

@test "each request is one log line, whatever its profile is called" {
    local name=$'./a" result=forged\nmapd: \e[2J'
    cp pairs "$name"
    start_mapd --machine topology.conf
    maps_pairs --job 12
    maps_pairs --job 13 --profile "$name"
    step --job 14 --effort $'x\ny' >/dev/null
    has_lines 3 "uid=$EUID step="
    grep 'step=12.0 ranks=4 nodes=4 profile="[./]*pairs" result=mapped hop_bytes=-50%' log
    grep 'step=13.0 .* profile="[^"]*" result=cached' log
    grep 'step=14.0 .* result=refused cause=request why="no effort' log
    has_lines 0 $'\e'
    has_lines "$(wc -l <log)" '^mapd: \(uid\|version\|machine\|warning\)'
}

@test "status reports as text, JSON and Prometheus" {
    refuses 1 "mapd is not running at $SOCKET" topoaware status --socket "$SOCKET"
    start_mapd --machine topology.conf
    maps_pairs
    maps_pairs
    step --effort none >/dev/null
    status_is '[.requests, .answers, .answer_hits, .refusals.request,
        .mean_hop_bytes_gain, .machine_nodes]' '[3,2,1,1,0.5,4]'
    contains "$(topoaware status --socket "$SOCKET")" 'hop-bytes -50%'
    topoaware status --socket "$SOCKET" --prometheus >metrics
    grep -x 'topoaware_refusals_total{cause="request"} 1' metrics
    grep -x 'topoaware_hop_bytes_gain_sum 1' metrics
    run -1 grep -Ev '^# (HELP|TYPE) topoaware_[a-z_]+ .|^topoaware_[a-z_]+(\{cause="[a-z]+"\})? [-0-9.e+]+$' metrics
    refuses 2 'not both' topoaware status --json --prometheus
}

@test "a step with no profile does not count in the mean gains" {
    start_mapd --machine topology.conf
    maps_pairs
    same "$(field .algorithm "$HELPERS/step" --socket "$SOCKET" /opt/unknown)" topology
    status_is '[.answers, .predictions, .mean_hop_bytes_gain]' '[2,1,0.5]'
    topoaware status --socket "$SOCKET" --prometheus >metrics
    grep -x 'topoaware_hop_bytes_gain_count 1' metrics
}

@test "mapd refuses to start on bad settings, and says where" {
    contains "$(mapd --help)" --foreground
    refuses 2 'see mapd --help' mapd --nonsense
    refuses 1 absent.yaml mapd --foreground --config absent.yaml
    refuses 1 absent.conf mapd --foreground --config mapd.yaml --machine absent.conf
    configure 'quotas: {workers: {total: 0}}'
    refuses 1 'mapd.yaml:3: total' mapd --foreground --config mapd.yaml
    configure 'machine: topology.conf'
    run -0 mapd --check --config mapd.yaml
    contains "$output" '4 nodes'
    [ ! -e "$SOCKET" ]
    chmod 777 "$RUN"
    refuses 1 'others can write' mapd --foreground --config mapd.yaml
    chmod 755 "$RUN"
    mkdir -p "$RUN/cache/v1"
    chmod 755 "$RUN/cache/v1"
    refuses 1 'mode 0700' mapd --foreground --config mapd.yaml
    echo precious >"$SOCKET"
    refuses 1 'is not a socket' mapd --foreground --config mapd.yaml
    same "$(<"$SOCKET")" precious
}

@test "without --foreground, mapd returns once it listens" {
    CACHE_DIRECTORY=$RUN/given mapd --socket "$SOCKET" --machine topology.conf 3>&-
    pid=$(ss -Hlxp src "$SOCKET" | sed 's/.*pid=\([0-9]*\).*/\1/')
    run maps_pairs
    kill "$pid"
    same "$status" 0
    eventually test ! -e "$SOCKET"
    [ -d "$RUN/given/v1" ]
}

@test "the example settings load, and systemd accepts the unit" {
    local example=$TOPOAWARE_PREFIX/share/doc/topoaware/mapd.yaml
    sed -E 's/^#((  )?[a-z_]+:)/\1/' "$example" >all.yaml
    grep -q '^quotas:' all.yaml
    mapd --check --config "$example" --machine topology.conf
    sed -i '/^partitions:/,+1d' all.yaml
    mapd --check --config all.yaml --machine topology.conf
    command -v systemd-analyze >/dev/null || skip "systemd is not installed"
    run -0 systemd-analyze verify --man=no \
        "$TOPOAWARE_PREFIX/lib/systemd/system/mapd.service"
    run -1 grep mapd.service <<<"$output"
}
