# ./dev lint: every linter on all code, or on the files given.
# shellcheck shell=bash

LINT_ONLY=()

source_files() {
    if [ "${#LINT_ONLY[@]}" -gt 0 ]; then
        find "${LINT_ONLY[@]}" -type f
    else
        find dev .ci debian docs etc lib mapd slurm_plugin tests tools \
            -type f -not -path '*/seeds/*' 2>/dev/null || true
    fi | sort
}

c_files() {
    source_files | grep '\.[ch]$' || true
}

shell_files() {
    local file line
    source_files | while read -r file; do
        case $file in
        *.sh | *.bash | *.bats) echo "$file" ;;
        *.c | *.h) ;;
        *)
            read -r line <"$file" || true
            [[ $line != '#!'*sh ]] || echo "$file"
            ;;
        esac
    done
}

# Releases of clang-format disagree, so one of them decides.
NO_FORMATTER="the layout is that of clang-format-14, which is not installed"
have_formatter() {
    command -v clang-format-14 >/dev/null
}

format_code() {
    have_formatter || die "$NO_FORMATTER"
    c_files | xargs -r clang-format-14 -i
}

tidy_file() {
    check "clang-tidy $1" clang-tidy --quiet "$1" -- "${TIDY_FLAGS[@]}"
}

shellcheck_file() {
    check "shellcheck $1" shellcheck --external-sources \
        --source-path=SCRIPTDIR "$1"
}

lint_python() {
    local tools=$WORK/python
    if [ ! -x "$tools/bin/mypy" ]; then
        install_packages python3-venv
        quietly "$WORK/python.log" python3 -m venv "$tools"
        quietly "$WORK/python.log" "$tools/bin/pip" install \
            'ruff==0.6.*' 'mypy==1.11.*'
    fi
    check ruff "$tools/bin/ruff" check --no-cache "$@"
    check mypy "$tools/bin/mypy" --cache-dir=/dev/null \
        --ignore-missing-imports "$@"
}

# tsort fails on a cycle of includes between the folders of lib/, and names it.
order_folders() {
    grep -r --include='*.[ch]' '^#include "lib/' lib |
        sed -E 's|^lib/([^/]+)/.*"lib/([^/]+)/.*|\1 \2|' | sort -u | tsort
}

stage_lint() {
    local files
    LINT_ONLY=("$@")
    mapfile -t TIDY_FLAGS < <(make_variable release LINT_FLAGS)
    say "linting"
    check "no cycle between the folders of lib/" order_folders
    mapfile -t files < <(c_files)
    if ! have_formatter; then
        record skipped "clang-format: $NO_FORMATTER"
    elif [ "${#files[@]}" -gt 0 ]; then
        check clang-format clang-format-14 --dry-run --Werror "${files[@]}"
    fi
    mapfile -t files < <(shell_files)
    for_each shellcheck_file "${files[@]}"
    mapfile -t files < <(source_files | grep '\.py$')
    if [ "${#files[@]}" -gt 0 ]; then
        lint_python "${files[@]}"
    fi
    mapfile -t files < <(c_files | grep '\.c$')
    for_each tidy_file "${files[@]}"
}
