# The target hls_kernels makes these kernels into one image, where they are built-in kernels.
set(image "${CMAKE_CURRENT_BINARY_DIR}/hls-kernels.image")
foreach(name convolve crc32 envelope fir histogram sgemm vector_add)
  # Relative, since an image keeps its sources' paths.
  set(files ${name}/kernel.xml ${name}/0_library.sv ${name}/${name}.sv)
  add_custom_command(OUTPUT ${files} ${name}/report.txt DEPENDS ${name}.cl weft_cli weft-compiler
                     COMMAND weft_cli hls "${CMAKE_CURRENT_SOURCE_DIR}/${name}.cl" -o ${name} > /dev/null
                     COMMENT "Making a pipeline of ${name}.cl")
  list(APPEND inputs ${files})
endforeach()
add_custom_command(OUTPUT "${image}" DEPENDS ${inputs} COMMAND weft_cli link --quick -o "${image}" ${inputs} VERBATIM)
add_custom_target(hls_kernels DEPENDS "${image}")
