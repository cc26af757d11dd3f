# `weft list` and `weft choose`.
add_library(weft_cli_match STATIC match.c)
target_link_libraries(weft_cli_match PUBLIC weft_cli_support)

target_sources(weft_cli PRIVATE choose.c list.c)
target_link_libraries(weft_cli PRIVATE weft_cli_match)
