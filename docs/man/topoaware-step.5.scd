topoaware-step(5)

# NAME

topoaware-step - the record of a job step

# DESCRIPTION

Each step with *--distribution=topoaware* leaves the file
_steps/JOB.STEP+COMPONENT@FAMILY_ in the user's topoaware home, for
*topoaware-explain*(1). _FAMILY_ is the id of the job array, or else of the job.
Records are private, and may be deleted at any time.

The newest 512 are kept, within 64 MiB and with at most 64 of one family. So a
job array pushes out only its own.

# FORMAT

Three frames: the request (the nodes, their task counts, the command and the
options), the answer (the profile, each rank's node and the scores, or a refusal)
and the verdict (whether the order was applied, and why not). A reader ignores
what follows them.

A frame starts with four little-endian 32-bit words: the bytes _TOPO_, the
version (1), the type (1, 2 and 3 here) and the length of its body. The body is
fields in ascending order of tag, each a 32-bit tag, a 32-bit length and a
value. A reader skips the tags that it does not know. The manual's page
_protocol.md_ lists them.

# SEE ALSO

*topoaware-explain*(1), *mapd*(8)
