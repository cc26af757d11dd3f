find_path(WEFT_XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

add_library(weft_support STATIC bytes.c cache.c files.c folders.c message.c output.c paths.c settings.c
            supervisor.c text.c thread.c)
target_include_directories(weft_support SYSTEM PRIVATE "${WEFT_XXHASH_INCLUDE_DIR}")
target_link_libraries(weft_support PUBLIC ${CMAKE_DL_LIBS} Threads::Threads)
