# `weft vm`, its scripts, the guest's first process, and the library that QEMU needs preloaded.
add_library(weft_vm_frames STATIC frames.c)
target_link_libraries(weft_vm_frames PUBLIC weft_base)

target_sources(weft_cli PRIVATE qemu.c session.c vm.c)
target_link_libraries(weft_cli PRIVATE weft_pcie_model weft_driver weft_vm_frames)

set(folder "${PROJECT_BINARY_DIR}/libexec")
add_executable(weft-vm-guest guest.c)
target_link_libraries(weft-vm-guest PRIVATE weft_vm_frames)
set_target_properties(weft-vm-guest PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${folder}")
add_library(weft-vm-preload MODULE qemu_preload.c)
set_target_properties(weft-vm-preload PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY "${folder}")
# QEMU has no sanitizer's library, and Debian wants a library to name its libc.
target_compile_options(weft-vm-preload PRIVATE -fno-sanitize=all)
target_link_options(weft-vm-preload PRIVATE -fno-sanitize=all LINKER:--no-as-needed)
add_dependencies(weft_cli weft-vm-guest weft-vm-preload)
install(TARGETS weft-vm-guest weft-vm-preload DESTINATION libexec)

foreach(script weft-vm-fetch weft-vm-boot weft-vm-init)
  configure_file(${script} "${folder}/${script}" COPYONLY)
  install(PROGRAMS ${script} DESTINATION libexec)
endforeach()
