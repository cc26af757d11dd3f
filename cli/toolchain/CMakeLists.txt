# `weft compile`, `weft hls`, `weft link` and `weft model`.
target_sources(weft_cli PRIVATE compile.c hls.c hls_folder.c link.c model.c source_build.c)
target_link_libraries(weft_cli PRIVATE weft_cli_support weft_compiler_client weft_linker)
add_dependencies(weft_cli weft_device_kit weft_region_kit)
