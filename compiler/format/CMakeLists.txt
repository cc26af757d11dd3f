find_path(WEFT_XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

add_library(weft_format STATIC binary.c bytes.c printf.c)
target_include_directories(weft_format SYSTEM PRIVATE "${WEFT_XXHASH_INCLUDE_DIR}")
target_link_libraries(weft_format PUBLIC weft_support)
