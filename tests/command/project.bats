#!/usr/bin/env bats
# A folder of profiles that a Unix group shares. Root plays two members and a
# stranger, by their numbers.
# shellcheck disable=SC2154 # use() sets launch and program

load helper
load recording

GROUP=61000 ANN=61001 BEN=61002 EVE=61003

setup() {
    recording_setup
    [ "$EUID" = 0 ] || skip "only root can be several users"
    use openmpi
    work=$(mktemp -d)
    chmod 755 "$work"
    cd "$work" || return
    cp "$program" app
    install -d -g $GROUP -m 775 lab
    export TOPOAWARE_PROFILE_PATH=$work/lab/profiles
    as $ANN topoaware --help >/dev/null || skip "others cannot run this build"
}

teardown() { rm -rf "${work:-}"; }

# as USER COMMAND...: with the strictest umask, and a home of their own.
as() {
    local groups=(--groups "$GROUP")
    [ "$1" != $EVE ] || groups=(--clear-groups)
    install -d -o "$1" -m 700 "$work/home$1"
    (umask 077 && TOPOAWARE_HOME=$work/home$1 \
        setpriv --reuid "$1" --regid "$1" "${groups[@]}" "${@:2}")
}

# found USER COMMAND...: the profile of a step of four ranks, or why it has none.
found() {
    field 'if .cause == "daemon" then .profile else .refusal end' \
        as "$1" "$TOPOAWARE_BUILD/tests/mapd/step" --socket "$work/none" -- "${@:2}"
}

# opened USER COMMAND...: how many profiles that step opens.
opened() {
    as "$1" strace -f -e trace=openat "$TOPOAWARE_BUILD/tests/mapd/step" \
        --socket "$work/none" -- "${@:2}" 2>&1 | grep -c 'openat.*\.profile"'
}

closed_to_others() {
    same "$(find lab/profiles -mindepth 1 \( -perm /o=rwx -o ! -group $GROUP -o \
        ! -perm -g=rw \))" ""
}

@test "members add, replace, restore and remove each other's profiles" {
    local project=(--project lab/profiles)
    run -0 as $ANN topoaware profile add halo stencil:4,bytes=1 --for app "${project[@]}"
    contains "$output" "halo is shared with the group $GROUP"
    same "$(stat -c %a lab/profiles)" 2770
    same "$(found $BEN ./app)" halo
    run -0 as $BEN topoaware profile add halo stencil:4,bytes=2 --for app "${project[@]}"
    contains "$output" "restore --project lab/profiles halo@2"
    as $BEN topoaware profile add more stencil:4 --for other "${project[@]}"
    same "$(found $ANN other)" more
    closed_to_others
    as $BEN topoaware profile restore halo "${project[@]}"
    same "$(field .bytes as $ANN topoaware profile show --json halo)" 8
    same "$(field '[.profiles[] | select(.name == "halo").scope]' \
        as $BEN topoaware profile list --json)" '["project"]'
    contains "$(found $EVE ./app)" "no profile for app"
    refuses 1 "Permission denied" as $EVE topoaware profile remove more "${project[@]}"
    as $ANN topoaware profile remove halo more "${project[@]}"
    same "$(field .profiles as $BEN topoaware profile list --all --json "${project[@]}")" '[]'
}

@test "a shared recording has its application, and no command line" {
    # Neither setgid nor closed to others, as a plain mkdir leaves it.
    install -d -o $ANN -g $GROUP -m 775 lab/profiles
    TOPOAWARE_PROFILE_PATH='' run -0 topoaware record --name it --project lab/profiles \
        -- "${launch[@]}" -n 4 ./app ring private
    contains "$output" "once TOPOAWARE_PROFILE_PATH lists $work/lab/profiles"
    as $BEN topoaware profile add more stencil:4 --project lab/profiles
    closed_to_others
    run -1 grep -rE "private|ring|$work" lab
    same "$(found $BEN ./app ring private)" it
    contains "$(found $BEN ./app ring)" "recorded with other arguments"
    contains "$(found $EVE ./app ring private)" "Permission denied"
}

@test "a folder that is not the group's to change is refused before any run" {
    install -d -o $ANN -g $GROUP -m 700 lab/profiles
    install -d -o $ANN -g $GROUP -m 750 lab/papers lab/papers/draft
    as $ANN topoaware profile add it stencil:4 --project lab/profiles
    same "$(stat -c %a lab/profiles)" 2770
    refuses 1 "its group cannot change lab/papers" \
        as $ANN topoaware record --name it --project lab/papers -- echo ran
    same "$(stat -c %a lab/papers)" 750
    refuses 1 "app is not a folder" topoaware profile add it stencil:4 --project app
    refuses 2 "choose one of" topoaware profile remove it --site --project lab
    refuses 2 "no colon" topoaware profile remove it --project a:b
    rm -r lab/profiles/.index
    ln -s ../papers lab/profiles/.index
    refuses 1 ".index" as $ANN topoaware profile add it stencil:4 --project lab/profiles
    same "$(stat -c %a lab/papers)" 750
}

@test "where anyone can write, a stranger's profile is not used" {
    install -d -o $ANN -m 777 lab/profiles
    refuses 1 "anyone can write to lab/profiles" \
        as $ANN topoaware profile add it stencil:4 --project lab/profiles
    as $EVE topoaware profile add --site lammps stencil:4 --for app
    contains "$(found $BEN ./app)" "anyone can write to $work/lab/profiles"
    run -0 as $BEN topoaware profile list
    contains "$output" "warning: anyone can write to"
    contains "$(grep ^lammps <<<"$output")" shipped
    run -0 as $ANN topoaware profile add --site owners stencil:4 --for app
    contains "$output" "warning: anyone can write to"
    same "$(found $BEN ./app)" owners
}

@test "files that were copied in are found, and the others stay unopened" {
    command -v strace >/dev/null || skip "strace is not installed"
    local i
    as $ANN topoaware profile add halo stencil:4 --for app --project lab/profiles
    topoaware profile add theirs stencil:4 --for other
    topoaware profile add late stencil:4 --for third
    local alone
    alone=$(opened $BEN ./app)
    for i in {1..20}; do
        install -m 660 "$TOPOAWARE_HOME/profiles/theirs.profile" "lab/profiles/copy$i.profile"
    done
    same "$(opened $BEN ./app)" $((alone + 20))
    same "$(opened $ANN ./app)" "$alone"
    closed_to_others
    # One that its owner opens to the group only after the next addition.
    install -o $ANN -m 600 "$TOPOAWARE_HOME/profiles/late.profile" lab/profiles
    as $BEN topoaware profile add more stencil:4 --project lab/profiles
    chmod 660 lab/profiles/late.profile
    same "$(found $BEN third) $(opened $BEN ./app)" "late $((alone + 1))"
}
