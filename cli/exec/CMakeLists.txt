# `weft exec`, and what it does with the figures of a run.
add_library(weft_cli_measure STATIC budget.c cells.c columns.c document.c junit.c measure.c profile.c record.c
            supervise.c tally.c verdict.c)
target_link_libraries(weft_cli_measure PUBLIC weft_cli_support weft_text)

target_sources(weft_cli PRIVATE exec.c)
target_link_libraries(weft_cli PRIVATE weft_cli_measure)
