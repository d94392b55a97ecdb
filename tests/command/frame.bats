#!/usr/bin/env bats
# What all commands share: help, exit statuses, messages and completion.
load helper

setup() {
    command_setup
}

commands() {
    topoaware --help | sed -n 's/^  \([a-z]\+\) .*/\1/p'
}

# The words that bash would offer after these, the last being the one typed.
offers() {
    # shellcheck source=/dev/null
    . "$TOPOAWARE_PREFIX/share/bash-completion/completions/topoaware.bash"
    COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
    _topoaware "$1" || true
    echo "${COMPREPLY[*]}"
}

@test "every command has --help" {
    contains "$(commands | xargs)" "map score compare report"
    for name in $(commands); do
        contains "$(topoaware "$name" --help)" "Usage: topoaware $name"
    done
    same "$(topoaware help map)" "$(topoaware map -h)"
}

@test "every command has a man page" {
    for name in $(commands); do
        test -s "$TOPOAWARE_PREFIX/share/man/man1/topoaware-$name.1"
    done
}

@test "the man page of map has each of its options" {
    page=$(sed 's/\\//g' "$TOPOAWARE_PREFIX/share/man/man1/topoaware-map.1")
    for option in $(topoaware map --help | grep -oE '^ +(-., )?--[a-z-]+'); do
        [[ $option == -h, || $option == --help ]] ||
            contains "$page" "${option%,}"
    done
}

@test "--version gives the release" {
    [[ $(topoaware --version) =~ ^topoaware\ [0-9]+\.[0-9]+\.[0-9]+$ ]]
}

@test "bad usage exits with 2 and points to the help" {
    refuses 2 "Commands:" topoaware
    refuses 2 "unknown command 'mop'" topoaware mop
    for name in $(commands); do
        refuses 2 "Try 'topoaware $name --help'" topoaware "$name" --nonsense
    done
}

@test "a user's text cannot steer the terminal" {
    refuses 2 "unknown command '?[2J'" topoaware $'\e[2J'
}

@test "output that cannot be written is a failure" {
    for arguments in --help 'map --help' \
        'score --profile stencil:4 --machine none --nodes a,b' \
        'map --profile stencil:4 --machine none --nodes a,b'; do
        refuses 1 "cannot write to standard output: No space" \
            sh -c "topoaware $arguments >/dev/full"
    done
}

@test "completion offers commands, options and their values" {
    topoaware profile add ring stencil:4
    same "$(offers topoaware ma)" "map machine"
    same "$(offers topoaware profile ex)" "export"
    same "$(offers topoaware map --t)" \
        "--topology --tasks-per-node --time-limit --threads"
    same "$(offers topoaware map --algorithm cy)" "cyclic"
    same "$(offers topoaware map --effort = f)" "fast"
    same "$(offers topoaware score --profile ri)" "ring"
    same "$(offers topoaware profile show ri)" "ring"
    same "$(offers topoaware run --pin f)" "first"
    contains "$(offers topoaware run -- topoawar)" "topoaware"
    same "$(offers topoaware run -- mpirun --m)" ""
}
