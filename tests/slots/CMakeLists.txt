# One image holds nearly all the test kernels, as each link takes seconds.
set(kernels "${CMAKE_CURRENT_SOURCE_DIR}/kernels")
set(image "${CMAKE_CURRENT_BINARY_DIR}/kernels.img")
set(kit "${PROJECT_BINARY_DIR}/lib/weft/region")
set(card "${CMAKE_CURRENT_BINARY_DIR}/card")
set(card_sources "${card}/weft_region_parts.sv" "${card}/weft_kernels.sv" "${card}/weft_region.sv")
file(GLOB kernel_files CONFIGURE_DEPENDS kernels/*)
add_custom_command(OUTPUT "${image}" ${card_sources}
  COMMAND "${CMAKE_COMMAND}" -E env "WEFT_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache" $<TARGET_FILE:weft_cli>
          link -o "${image}" --card "${card}" -DFACTOR=3 kernel.xml links.cfg working.sv broken.sv parts.sv
          --kernel copy_narrow --arg from:buffer --arg to:char* --arg skip:uint --arg place:4 --arg bytes:uint
  DEPENDS weft_cli "${kit}/digest" ${kernel_files}
  WORKING_DIRECTORY "${kernels}" COMMENT "Linking the test kernels" VERBATIM)
add_custom_target(weft_test_image DEPENDS "${image}")

add_library(weft_slots_rig STATIC rig.c)
target_link_libraries(weft_slots_rig PUBLIC weft_test_support weft_headers)
target_compile_definitions(weft_slots_rig PUBLIC "IMAGE=\"${image}\"" "KERNELS=\"${kernels}\""
                           CL_USE_DEPRECATED_OPENCL_1_2_APIS)
add_dependencies(weft_slots_rig weft weft_test_image)

foreach(name kernels faults hosts link circuit)
  weft_add_cmocka_test(slots_${name} SOURCES test_${name}.c LIBRARIES weft_slots_rig
                       ENVIRONMENT "WEFT=$<TARGET_FILE:weft_cli>")
endforeach()

# This kernel never rests, so it has an image of its own.
set(keeper "${CMAKE_CURRENT_BINARY_DIR}/keeper.img")
add_custom_command(OUTPUT "${keeper}"
  COMMAND "${CMAKE_COMMAND}" -E env "WEFT_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache" $<TARGET_FILE:weft_cli>
          link --quick -o "${keeper}" keeper.sv --kernel keeper --arg result:buffer --arg number:uint
          --kernel critic --connect keeper.out:critic.in
  DEPENDS weft_cli "${kit}/digest" lifetime/keeper.sv
  WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}/lifetime" COMMENT "Linking the kernel that keeps state" VERBATIM)
weft_add_cmocka_test(slots_lifetime SOURCES test_lifetime.c "${keeper}" LIBRARIES weft_test_support weft_headers
                     ENVIRONMENT "WEFT=$<TARGET_FILE:weft_cli>")
target_compile_definitions(test_slots_lifetime PRIVATE "IMAGE=\"${keeper}\"" CL_USE_DEPRECATED_OPENCL_1_2_APIS)
add_dependencies(test_slots_lifetime weft)

# These have banks and clocks of their own, which the device with the region inside it lacks.
set(contract "${CMAKE_CURRENT_BINARY_DIR}/contract.img")
add_custom_command(OUTPUT "${contract}"
  COMMAND "${CMAKE_COMMAND}" -E env "WEFT_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache" $<TARGET_FILE:weft_cli>
          link --quick -o "${contract}" kernel.xml links.cfg kernels.sv ../kernels/parts.sv
  DEPENDS weft_cli "${kit}/digest" contract/kernel.xml contract/links.cfg contract/kernels.sv ${kernel_files}
  WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}/contract" COMMENT "Linking the kernels of the whole contract" VERBATIM)
weft_add_cmocka_test(slots_contract SOURCES test_contract.c "${contract}" LIBRARIES weft_slots_rig weft_formats)
target_compile_definitions(test_slots_contract PRIVATE "CONTRACT=\"${contract}\"")

weft_add_cmocka_test(slots_reset SOURCES test_reset.c LIBRARIES weft_slots_rig weft_driver)

# The device with the region inside it. The region's own parts are read where they are written, so that a warning, an
# assertion or a count of coverage names the right line.
file(STRINGS "${PROJECT_SOURCE_DIR}/rtl/slot/sources.txt" inside)
list(TRANSFORM inside PREPEND "${PROJECT_SOURCE_DIR}/rtl/slot/")
list(APPEND inside "${card}/weft_kernels.sv" "${card}/weft_region.sv")
weft_add_test(slots_lint COMMAND "${VERILATOR}" --lint-only -Wall --top-module weft_top -GRegion=1 -DWEFT_ASSERT
              "${CMAKE_CURRENT_SOURCE_DIR}/waivers.vlt" ${WEFT_RTL_SOURCES} ${inside} -v "${kit}/vendor/xpm.sv")

# The same runtime on one model of the device with the region inside it, as a card has it, and under the slots'
# assertions. The SIMT unit has no part in the comparison, so it has few warps. It keeps its lanes, which size the DMA
# engine and the gateway, and its memories: erasing smaller ones would end the reset sooner, and so move the random stalls.
weft_add_model(weft_flat_model CHECKED -GRegion=1 -GWarps=4 -Wno-fatal -Wno-lint -Wno-style
               -v "${kit}/vendor/xpm.sv" REGION_SOURCES ${inside})
add_dependencies(weft_flat_model weft_test_image)
target_compile_options(weft_flat_model PRIVATE -O0)
weft_add_runtime_on(weft_flat weft_flat_model)

add_executable(slots_timeline timeline.c)
target_link_libraries(slots_timeline PRIVATE weft_slots_rig)
set_target_properties(slots_timeline PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/test-bin")
weft_add_cmocka_test(slots_flat SOURCES test_flat.c LIBRARIES weft_slots_rig
                     ENVIRONMENT "TIMELINE=$<TARGET_FILE:slots_timeline>" "FLAT=$<TARGET_FILE:weft_flat>")
add_dependencies(test_slots_flat slots_timeline weft_flat)
