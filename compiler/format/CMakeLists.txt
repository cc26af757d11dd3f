add_library(weft_format STATIC binary.c printf.c)
target_link_libraries(weft_format PUBLIC weft_support)
