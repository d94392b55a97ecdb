# Bash completion for topoaware(1). Commands and options come from --help.
# shellcheck shell=bash

# _topoaware_offer PREFIX: offer the lines of standard input that start so.
# Names are never expanded, as they would be by compgen -W.
_topoaware_offer() {
    local word
    while read -r word _; do
        [[ -n $word && $word == "$1"* ]] && COMPREPLY+=("$word")
    done
}

_topoaware_commands() {
    "$@" --help 2>/dev/null | sed -n '/^Commands:/,/^$/s/^  //p'
}

_topoaware_options() {
    "$@" --help 2>/dev/null | sed -nE 's/^  (-., |    )(--[a-z-]+).*/\2/p'
}

# _topoaware_values PROGRAM OPTION
_topoaware_values() {
    case $2 in
    --algorithm) "$1" map --list-algorithms 2>/dev/null ;;
    --objective) printf '%s\n' balanced hops congestion time ;;
    --effort) printf '%s\n' fast normal best ;;
    --move) printf '%s\n' ranks nodes ;;
    --learn) printf '%s\n' on off ;;
    run--pin) printf '%s\n' first none ;;
    --format) printf '%s\n' hostfile cray rankfile taskmap json ;;
    --routing) printf '%s\n' direct indirect adaptive ;;
    history)
        "$1" history --json 2>/dev/null |
            sed -n 's/^ *"application": "\(.*\)",$/\1/p' | sort -u
        ;;
    --profile)
        "$1" profile list --json 2>/dev/null |
            sed -n 's/^ *"name": "\(.*\)",$/\1/p'
        ;;
    esac
}

_topoaware() {
    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}
    local command=("$1") commands
    COMPREPLY=()
    # After -- comes the user's own command.
    if [[ " ${COMP_WORDS[*]:0:COMP_CWORD} " == *' -- '* ]]; then
        [[ $previous != -- ]] ||
            _topoaware_offer "$current" < <(compgen -c -- "$current" | sort -u)
        return 0
    fi
    # Bash makes three words of --option=value.
    if [[ $current == = ]]; then
        current=
    elif [[ $previous == = ]]; then
        previous=${COMP_WORDS[COMP_CWORD - 2]}
    fi
    while commands=$(_topoaware_commands "${command[@]}") && [[ -n $commands ]]; do
        if ((${#command[@]} >= COMP_CWORD)); then
            _topoaware_offer "$current" <<<"$commands"$'\n--help'
            return 0
        fi
        command+=("${COMP_WORDS[${#command[@]}]}")
    done
    case "${command[*]:1}" in
    "profile show" | "profile export" | "profile remove") previous=--profile ;;
    run) [[ $previous != --pin ]] || previous=run--pin ;;
    esac
    if [[ $current == -* ]]; then
        _topoaware_offer "$current" < <(_topoaware_options "${command[@]}")
    else
        _topoaware_offer "$current" < <(_topoaware_values "$1" "$previous")
    fi
    return 0
}

# With nothing to offer, bash completes file names.
complete -o default -F _topoaware topoaware
