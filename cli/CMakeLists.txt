# What the subcommands share.
add_library(weft_cli_support STATIC build_options.c command.c files.c json.c match.c platform.c progress.c size.c
            supervise.c usage.c)
target_link_libraries(weft_cli_support PUBLIC weft_headers weft_support OpenCL::OpenCL jansson m Threads::Threads)

add_executable(weft_cli main.c choose.c commands.c compile.c exec.c hls.c hls_folder.c link.c list.c source_build.c)
set_target_properties(weft_cli PROPERTIES OUTPUT_NAME weft)
target_compile_definitions(weft_cli PRIVATE "WEFT_VERSION=\"${PROJECT_VERSION}\"")
target_link_libraries(weft_cli PRIVATE weft_cli_support weft_compiler_client weft_linker)
add_dependencies(weft_cli weft_region_kit)

add_subdirectory(bringup)
add_subdirectory(help)
add_subdirectory(vm)
add_subdirectory(measure)
