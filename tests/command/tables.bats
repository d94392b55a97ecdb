#!/usr/bin/env bats
# Traffic tables and lists of hosts, as other programs write them.
load helper

setup() {
    command_setup
    printf 'SwitchName=%s\n' 'a Nodes=h[1,3]' 'b Nodes=h[2,4]' 'top Switches=a,b' >site.conf
}

map() {
    topoaware map --machine site.conf --profile stencil:1d "$@"
}

@test "a header that is not understood is refused, and --columns stands for it" {
    printf '%s\n' me,you,often,much 0,1,3,5 1,2,4,6 >t.csv
    refuses 1 --columns topoaware profile add mine t.csv
    topoaware profile add mine t.csv --columns from,to,messages,MB
    same "$(topoaware profile export mine | tail -n 2)" $'1 2 5000000\n2 3 6000000'
}

@test "hosts with domains are found in the machine, and keep their names" {
    printf 'h%s\n' 1 2 3 4 >short
    sed 's/$/.cluster.test/' short >long
    expected=$(map --hostfile short | sed 's/$/.cluster.test/')
    [[ $expected != "$(<long)" ]]
    same "$(map --hostfile long)" "$expected"
    same "$(map --hostfile long --nodes 'h[1-4]')" "$expected"
    same "$(SLURM_JOB_NODELIST='h[1-4]' map --hostfile long)" "$expected"
}
