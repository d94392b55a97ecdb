#!/usr/bin/env bats
# What mapd keeps so that nobody waits twice: unfinished searches, and refusals.
# shellcheck disable=SC2016 # the workers' scripts are expanded later
load helper
load ../mapd/helpers

setup() { mapd_setup; }
teardown() { mapd_teardown; }

SEARCHES_ON='timeout: mapd found no order within the time limit, and searches on for later jobs'

# On a loaded machine, the limit may pass before the worker has started.
times_out() {
    same "$(refusal --time-limit 1 "$@")" "$SEARCHES_ON"
}

# leave_search OPTION...: with workers held, leave one in the background.
leave_search() {
    eventually times_out "$@"
}

# A worker is in the background if it is nicer than the 10 of the others.
hold_background() {
    worker_does 'until [ -e go ] || { [ -e open ] && [ "$(nice)" -lt 19 ]; }; do
        sleep 0.02
    done'
}

background_runs() {
    status_is .workers 1 && [ "$(cut -d' ' -f19 "/proc/$(<worker.pid)/stat")" = 19 ]
}

@test "a search that was cut short is finished, and gives the order of one that was not" {
    local problem=(--profile 'stencil:8x8,shuffle=3' --nodes 'n[1-4]') hasty patient
    hold_background
    start_mapd --machine topology.conf
    # The worker has the first client's limit, and starts when that has passed.
    step "${problem[@]}" --counts 16 --time-limit 3 >/dev/null &
    hasty=$!
    eventually status_is .workers 1
    step "${problem[@]}" --counts 16 >first &
    patient=$!
    wait "$hasty"
    touch open
    wait "$patient"
    same "$(jq -c '[.cause, .cut_short]' first)" '["none",true]'
    eventually background_runs
    same "$(ask '[.cached, .cut_short, .node_of]' "${problem[@]}" --counts 16 --time-limit 3)" \
        "$(jq -c '[true, true, .node_of]' first)"
    touch go
    settle
    status_is '[.mappings, .finished, .background]' '[2,1,0]'
    has_lines 1 "uid=$EUID background=finished ranks=64 "
    stop_mapd
    start_mapd --machine topology.conf
    step "${problem[@]}" --counts 16 >later
    same "$(jq -c '[.cached, .cut_short, (.by_locality | length)]' later)" '[true,false,64]'
    same "$(jq -r '.node_of[] | "n\(. + 1)"' later)" \
        "$(topoaware map "${problem[@]}" --move ranks --machine topology.conf)"
}

@test "while a search goes on, only a request with more time waits" {
    hold_background
    start_mapd --machine topology.conf
    leave_search
    eventually background_runs
    same "$(<"/proc/$(<worker.pid)/oom_score_adj")" 1000
    touch open
    same "$(refusal --time-limit 1)" "$SEARCHES_ON"
    status_is '[.mappings, .background]' '[2,1]'
    maps_pairs --time-limit 60
    settle
    status_is '[.mappings, .finished, .background]' '[3,0,0]'
}

@test "a client that gives up before mapd has answered leaves its search too" {
    hold_background
    start_mapd --machine topology.conf
    start_client --time-limit 3
    eventually status_is .workers 1
    kill -STOP "$MAPD_PID"
    wait "$CLIENT_PID"
    kill -CONT "$MAPD_PID"
    eventually background_runs
    touch go
    eventually status_is '[.cancelled, .finished]' '[1,1]'
}

@test "a search in the background gives its worker to a request, and then goes on" {
    configure 'quotas: {workers: {total: 1}}'
    hold_background
    start_mapd --machine topology.conf
    leave_search
    eventually background_runs
    touch open
    maps_pairs --effort fast
    eventually background_runs
    touch go
    settle
    status_is '[.mappings, .finished, .refusals.busy]' '[4,1,0]'
    same "$(ask '[.cached, .cut_short, .after]' --time-limit 10)" '[true,false,4000]'
}

@test "another user neither waits for a search in the background nor gets its answer" {
    local other=(setpriv --reuid 65533 --regid 65533 --clear-groups) quota
    "${other[@]}" true || skip "needs root, to be another user"
    chmod 755 "$RUN"
    hold_background
    for quota in workers queue; do
        rm -rf open "$RUN/cache"
        configure "quotas: {$quota: {total: 1}}"
        start_mapd --machine topology.conf
        leave_search --profile stencil:4
        eventually background_runs
        touch open
        same "$(field '[.cause, .cached, .cut_short]' "${other[@]}" \
            "$HELPERS/step" --socket "$SOCKET" --profile stencil:4)" '["none",false,false]'
        stop_mapd
    done
}

@test "one search at a time runs in the background, and all are finished" {
    hold_background
    start_mapd --machine topology.conf
    leave_search
    leave_search --effort fast
    eventually status_is '[.workers, .queued, .background]' '[1,1,2]'
    touch go
    settle
    status_is .finished 2
}

@test "what is kept makes room in the queue and the buffers" {
    yes '% padding' | head -c 600000 >>pairs
    hold_background
    for quota in queue buffers_mb; do
        rm -rf open "$RUN/cache"
        configure "quotas: {$quota: {per_user: 1}}"
        start_mapd --machine topology.conf
        leave_search
        eventually background_runs
        touch open
        maps_pairs --effort fast
        settle
        status_is '[.background, .refusals.busy]' '[0,0]'
        stop_mapd
    done
}

@test "a search that the background cannot finish either leaves its best order" {
    configure 'limits: {background_s: 2}'
    make_better_frame
    worker_does '[ "$(nice)" -lt 19 ] || cat better >&0; exec sleep 600'
    leave_search
    settle
    has_lines 1 background=cut_short
    same "$(ask '[.after, .cached, .cut_short]' --time-limit 1)" '[4000,true,true]'
    status_is '[.mappings, .cache_entries]' '[2,0]'
}

@test "a search in the background is paused while it takes a CPU that others want" {
    if ! unshare --mount true || [ "$(nice -n -5 nice)" != "$(($(nice) - 5))" ]; then
        skip "needs root, to feign a load and to outweigh it"
    fi
    state_is() { same "$(cut -d' ' -f3 "/proc/$(<worker.pid)/stat")" "$1"; }
    worker_does '[ "$(nice)" = 19 ] || exec sleep 600; while :; do :; done'
    echo '0.00 0.00 0.00 9999/9999 1' >loadavg
    # shellcheck disable=SC2034 # start_mapd reads it
    WRAPPER=(unshare --mount sh -c 'mount --bind loadavg /proc/loadavg && exec "$@"' -)
    start_mapd --machine topology.conf
    leave_search
    eventually background_runs
    # As the weight of mapd's cgroup would.
    renice --priority -15 -p "$(<worker.pid)"
    eventually state_is T
    printf '0.00 0.00 0.00 0001' 1<>loadavg
    eventually state_is R
}

@test "a worker that dies in the background is forgotten" {
    worker_does '[ "$(nice)" -lt 19 ] || kill -KILL $$; exec sleep 600'
    start_mapd --machine topology.conf
    leave_search
    settle
    has_lines 1 background=failed
    leave_search
    settle
    status_is .mappings 4
}

@test "a reload and SIGTERM each end the search, and leave no draft" {
    has_no_files() { same "$(ls "$RUN/cache/v1")" ''; }
    hold_background
    start_mapd --machine topology.conf
    for end in reload_mapd stop_mapd; do
        leave_search
        eventually background_runs
        "$end"
        eventually is_gone "$(<worker.pid)"
        eventually has_no_files
    done
}

@test "a refusal is remembered, under the file's own name" {
    echo '9 9 x' >>pairs
    cp pairs twin
    start_mapd --machine topology.conf
    for _ in 1 2; do
        contains "$(refusal)" 'pairs:5'
        contains "$(refusal --profile stencil:4 --objective time)" 'request: '
    done
    status_is '[.mappings, .refusals.profile, .refusals.request]' '[2,2,2]'
    contains "$(refusal --profile ./twin)" 'twin:5'
    sed -i '$d' pairs
    maps_pairs
}

@test "a profile that changed on its way is not held against its hash" {
    worker_does 'echo changed >&3'
    start_mapd --machine topology.conf
    contains "$(refusal)" 'do not match their hash'
    worker_does ''
    maps_pairs
}
