add_library(weft_support STATIC files.c message.c output.c paths.c settings.c text.c thread.c)
target_link_libraries(weft_support PUBLIC ${CMAKE_DL_LIBS} Threads::Threads)
