find_path(WEFT_XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

add_library(weft_base STATIC bytes.c cache.c files.c folders.c message.c output.c paths.c settings.c
            supervisor.c text.c thread.c)
target_include_directories(weft_base SYSTEM PRIVATE "${WEFT_XXHASH_INCLUDE_DIR}")
target_link_libraries(weft_base PUBLIC ${CMAKE_DL_LIBS} Threads::Threads)
