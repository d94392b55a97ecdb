topoaware-times(5)

# NAME

topoaware-times - measured times of placements

# DESCRIPTION

*topoaware-replay*(1) writes these files, and *topoaware-fit*(1) and
*topoaware-report*(1) read them. *replay* puts the baseline, block, first. Metrics
have the keys of *topoaware-score*(1), and describe the traffic that was sent. A
file holds at most 64 MiB and 10,000 placements.

# JSON

```
{"format": "topoaware-replay", "version": 1,
 "profile": "melt", "ranks": 32, "nodes": 8, "scale": 0.25,
 "placements": [
  {"name": "block", "seconds": [0.78, 0.77],
   "metrics": {"hop_bytes": 15000000}}]}
```

Each placement also has _median_seconds_, _q1_seconds_, _q3_seconds_,
_min_seconds_, _max_seconds_, _ratio_, _p_value_ and _verdict_ (baseline, faster,
slower, within noise or too few rounds). Readers work those out again, and skip
keys that they do not know. A _level_ below 0.05, as *topoaware-trial*(1) writes,
is the p-value that a difference must be under.

# CSV

```
placement,round,seconds,hop_bytes,max_congestion
"block",1,0.78,15000000,0.74
```

The line of titles has _seconds_, and _placement_ or a metric's key or name, in
any order and letter case. It may start with #, as NumPy writes it. Other columns,
lines above the titles and other lines that start with # are skipped. Rows that
agree in placement and metrics are rounds of one placement. A row labelled as a
total or an average is refused.

Fields are parted by commas, semicolons, tabs, bars or blanks. With semicolons,
a number may have a decimal comma.

# SEE ALSO

*topoaware*(1)
