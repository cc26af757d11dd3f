# What the subcommands share.
add_library(weft_cli_support STATIC command.c files.c json.c platform.c progress.c)
target_link_libraries(weft_cli_support PUBLIC weft_headers weft_base OpenCL::OpenCL jansson m Threads::Threads)
