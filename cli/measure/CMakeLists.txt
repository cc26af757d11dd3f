# What `weft exec` does with the figures of a run.
add_library(weft_cli_measure STATIC budget.c cells.c columns.c document.c junit.c measure.c profile.c
            record.c tally.c verdict.c)
target_link_libraries(weft_cli_measure PUBLIC weft_cli_support)
target_link_libraries(weft_cli PRIVATE weft_cli_measure)
