# Turn calls.tab into C: awk -f generate.awk calls.tab
#
# Each call gets a wrapper with the types of one mpi.h, and an entry for each of
# its names, which gives the wrapper the library's function of that name.

BEGIN {
    print "/* Generated from calls.tab. */"
    print "#include \"tools/recorder/hooks.h\""
}

function fail(cause) {
    printf "%s:%d: %s\n", FILENAME, FNR, cause >"/dev/stderr"
    failed = 1
    exit 1
}

function has(letter) {
    return index(forms, letter) > 0
}

function join(list, item) {
    return list == "" ? item : list ", " item
}

# Set kinds, declared, passed and zeros: four ways to list the parameters.
function describe(parameters, large,    count, names, i, kind) {
    kinds = declared = passed = zeros = ""
    count = split(parameters, names, " ")
    for (i = 1; i <= count; i++) {
        if (names[i] ~ /^word/)
            kind = "uintptr_t"
        else if (names[i] in small_type)
            kind = large ? large_type[names[i]] : small_type[names[i]]
        else
            fail("no type for " names[i])
        kinds = join(kinds, kind)
        declared = join(declared, kind " " names[i])
        passed = join(passed, names[i])
        zeros = join(zeros, "0")
    }
    if (!count)
        kinds = "void"
}

function entry(symbol, name) {
    print "\nstatic ta_function real_" symbol ";"
    print "static int enter_" symbol "(" (passed ? declared : "void") ")\n{"
    print "    return wrap_" name "((int (*)(" kinds "))real_" symbol (passed ? ", " passed : "") ");\n}"
    table = table "    {\"" symbol "\", (ta_function)enter_" symbol ", &real_" symbol "},\n"
}

function check(name, recent) {
    print (recent ? "\n#if MPI_VERSION >= 4" : "")
    # Only the number of parameters is checked where their types are not given,
    # or differ between releases.
    if (kinds ~ /uintptr_t/ || name ~ /^(Pcontrol|Psend_init)$/)
        print "_Static_assert(sizeof(PMPI_" name "(" zeros ")), \"" name "\");"
    else
        print "_Static_assert(__builtin_types_compatible_p(__typeof__(PMPI_" name "), int(" kinds ")), \"" name "\");"
    if (recent)
        print "#endif"
}

function wrapper(name, persistent, blocking) {
    # It is inlined so that its return address is that of the application.
    print "__attribute__((always_inline)) static inline int wrap_" name "(int (*real)(" kinds ")" (passed ? ", " declared : "") ")\n{"
    if (!has("u")) {
        print "    struct ta_call call;\n"
        print "    if (!ta_call_enter(&call))\n        return real(" passed ");"
    }
    printf "%s", before
    print "    int result = real(" passed ");\n"
    if (after != "") {
        print "    if (result == MPI_SUCCESS) {"
        if (!has("u"))
            print "    ta_recorder_lock();"
        if (persistent)
            print "    ta_request_plan(&call, *request);"
        printf "%s", after
        if (has("P") && blocking)
            print "    ta_count_meeting(comm);"
        if (!has("u"))
            print "    ta_recorder_unlock();"
        print "    }"
    }
    if (!has("u"))
        print "    ta_call_leave(__builtin_return_address(0));"
    print "    return result;\n}"
}

function function_of(name, parameters, large, recent, persistent, blocking) {
    describe(parameters, large)
    check(name, recent || has("4"))
    wrapper(name, persistent, blocking)
    entry("MPI_" name, name)
    entry("PMPI_" name, name)
    # Open MPI 4 has persistent collectives as an extension.
    if (has("P") && persistent && !large) {
        entry("MPIX_" name, name)
        entry("PMPIX_" name, name)
    }
}

function form(name, parameters, recent, persistent, blocking) {
    function_of(name, parameters, 0, recent, persistent, blocking)
    if (has("c"))
        function_of(name "_c", parameters, 1, 1, persistent, blocking)
}

# Emit the call whose hooks have now all been read.
function flush(    count, names, i, name) {
    count = split(pending, names, ",")
    for (i = 1; i <= count; i++) {
        name = names[i]
        if (has("b"))
            form(name, listed, 0, has("n"), 1)
        if (has("i"))
            form("I" tolower(name), listed " request", 0, 0, 0)
        if (has("p"))
            form(name "_init", listed " request", 0, 1, 0)
        if (has("P"))
            form(name "_init", listed " info request", 1, 1, 0)
    }
    pending = before = after = forms = ""
}

function rest(first,    i, text) {
    for (i = first; i <= NF; i++)
        text = text (i > first ? " " : "") $i
    return text
}

/^#/ || NF == 0 { next }

$1 == "before" { before = before "    " rest(2) ";\n"; next }
$1 == "after" { after = after "    " rest(2) ";\n"; next }

{ flush() }

$1 == "call" { pending = $2; forms = $3; listed = rest(4); next }

$1 == "type" {
    sides = split(rest(4), side, / \| /)
    for (n = split($2, typed, ","); n; n--) {
        small_type[typed[n]] = side[1]
        large_type[typed[n]] = side[sides]
    }
    next
}

$1 == "time" {
    for (field = 2; field <= NF; field++) {
        recent_call = split($field, timed, "/") > 2
        listed = ""
        for (n = 0; n < timed[2] + 0; n++)
            listed = listed " word" n
        function_of(timed[1], listed, 0, recent_call, 0, 0)
    }
    next
}

{ fail("expected type, call, before, after or time") }

END {
    if (failed)
        exit 1
    flush()
    print "\nTA_EXPORT struct ta_entry ta_entries[] = {\n" table "};"
    print "TA_EXPORT const size_t ta_entry_count = sizeof(ta_entries) / sizeof(*ta_entries);"
}
