add_library(weft_compiler_client STATIC client.c message.c)
target_link_libraries(weft_compiler_client PUBLIC weft_formats weft_base)
