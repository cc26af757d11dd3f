# Runs the model that counts its branches, which sim/ builds, and leaves the counts where the real model's build finds them.
weft_add_runtime_on(weft_counting weft_counting_model)
add_dependencies(weft_counting weft-compiler)

add_executable(train train.c ../host.c)
target_compile_definitions(train PRIVATE "WEFT_BENCH_KERNELS=\"${CMAKE_CURRENT_SOURCE_DIR}\"")
target_link_libraries(train PRIVATE weft_base OpenCL::OpenCL)
set_target_properties(train PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

# The builder's own settings must not reach the run, which could then open a card.
get_filename_component(folder "${WEFT_MODEL_COUNTS}" DIRECTORY)
add_custom_command(OUTPUT "${WEFT_MODEL_COUNTS}"
  COMMAND "${CMAKE_COMMAND}" -E rm -f "${WEFT_MODEL_COUNTS}"
  COMMAND env -i "PATH=$ENV{PATH}" "LD_LIBRARY_PATH=$ENV{LD_LIBRARY_PATH}" WEFT_DEVICES=sim WEFT_CACHE_MB=0
          "OCL_ICD_VENDORS=$<TARGET_FILE:weft_counting>" "GCOV_PREFIX=${folder}" GCOV_PREFIX_STRIP=1000 $<TARGET_FILE:train>
  DEPENDS weft_counting_model mixture.cl
  COMMENT "Training the simulator" VERBATIM)
add_custom_target(weft_model_counts DEPENDS "${WEFT_MODEL_COUNTS}")
add_dependencies(weft_model_counts weft_counting train)
add_dependencies(weft_model weft_model_counts)
