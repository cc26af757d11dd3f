# `weft shapes` and `weft explore`.
target_sources(weft_cli PRIVATE explore.c report.c trials.c)
