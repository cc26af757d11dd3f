# Finds PoCL, the LLVM that PoCL was built with, and a libgcc for the SIMT unit.
find_library(WEFT_POCL_LIBRARY NAMES libpocl.so.2 pocl HINTS ENV CONDA_PREFIX PATH_SUFFIXES lib)
if(NOT WEFT_POCL_LIBRARY)
  message(FATAL_ERROR "Weft needs PoCL. Install pocl-opencl-icd, or add PoCL's prefix to CMAKE_PREFIX_PATH.")
endif()
string(REGEX REPLACE "/lib(64|/[^/]*-linux-[^/]*)?/[^/]*$" "" pocl_prefix "${WEFT_POCL_LIBRARY}")

file(GLOB candidates "${pocl_prefix}/share/pocl/kernel-x86_64-*-sse2.bc")
list(POP_FRONT candidates found)
set(WEFT_POCL_BUILTINS "${found}" CACHE FILEPATH "PoCL's built-in library for x86-64 with SSE2")
if(NOT EXISTS "${WEFT_POCL_BUILTINS}")
  unset(WEFT_POCL_BUILTINS CACHE)
  message(FATAL_ERROR "Weft needs PoCL's kernel-x86_64-*-sse2.bc, which ${pocl_prefix}/share/pocl lacks. It takes an "
                      "x86-64 host, and a PoCL built for all its processors, as Debian's and conda-forge's are. "
                      "If the file is elsewhere, set WEFT_POCL_BUILTINS.")
endif()
get_filename_component(pocl_data "${WEFT_POCL_BUILTINS}" DIRECTORY)
string(REGEX REPLACE ".*/kernel-(.*)-sse2\\.bc" "\\1" pocl_triple "${WEFT_POCL_BUILTINS}")

# Older versions write pointers with types, and newer ones have changed the options that tune the code.
set(oldest_llvm 15)
set(newest_llvm 19)
file(STRINGS "${WEFT_POCL_LIBRARY}" llvm_soname REGEX "^lib(LLVM|clang-cpp)[-.a-z]*[0-9]+" LIMIT_COUNT 1)
string(REGEX MATCH "[0-9]+" WEFT_LLVM_MAJOR "${llvm_soname}")
if(NOT WEFT_LLVM_MAJOR)
  message(FATAL_ERROR "Weft needs a PoCL that uses LLVM as a shared library, which ${WEFT_POCL_LIBRARY} does not.")
elseif(WEFT_LLVM_MAJOR LESS oldest_llvm OR WEFT_LLVM_MAJOR GREATER newest_llvm)
  message(FATAL_ERROR "Weft works with a PoCL that is built on LLVM ${oldest_llvm} to ${newest_llvm}, but "
                      "${WEFT_POCL_LIBRARY} is built on LLVM ${WEFT_LLVM_MAJOR}. docs/installing.md names some that work.")
endif()
if(NOT WEFT_LLVM_MAJOR EQUAL oldest_llvm AND NOT WEFT_LLVM_MAJOR EQUAL newest_llvm)
  message(WARNING "Weft is tested with LLVM ${oldest_llvm} and ${newest_llvm}, not ${WEFT_LLVM_MAJOR}. "
                  "Run the tests before you rely on this build.")
endif()
set(WEFT_LLVM_MAJOR ${WEFT_LLVM_MAJOR} CACHE INTERNAL "")

set(way_out "Install LLVM ${WEFT_LLVM_MAJOR} with its headers, Clang and lld, or set WEFT_LLVM_CONFIG.")
find_program(WEFT_LLVM_CONFIG NAMES llvm-config-${WEFT_LLVM_MAJOR} llvm-config NAMES_PER_DIR HINTS "${pocl_prefix}/bin")
if(NOT WEFT_LLVM_CONFIG)
  message(FATAL_ERROR "Weft needs the LLVM that PoCL uses, and finds no llvm-config. ${way_out}")
endif()
execute_process(COMMAND "${WEFT_LLVM_CONFIG}" --version --bindir --includedir --libdir
                OUTPUT_VARIABLE answers OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
string(REPLACE "\n" ";" answers "${answers}")
list(POP_FRONT answers llvm_version llvm_programs llvm_headers llvm_libraries)
if(NOT llvm_version MATCHES "^${WEFT_LLVM_MAJOR}\\.")
  set(wrong "${WEFT_LLVM_CONFIG}")
  unset(WEFT_LLVM_CONFIG CACHE)
  message(FATAL_ERROR "Weft needs the LLVM that ${WEFT_POCL_LIBRARY} uses, but ${wrong} is ${llvm_version}. ${way_out}")
endif()
find_library(WEFT_LLVM_LIBRARY NAMES LLVM LLVM-${WEFT_LLVM_MAJOR} PATHS "${llvm_libraries}" NO_DEFAULT_PATH)
find_program(WEFT_CLANG NAMES clang-${WEFT_LLVM_MAJOR} clang PATHS "${llvm_programs}" NO_DEFAULT_PATH)
find_program(WEFT_LINKER ld.lld PATHS "${llvm_programs}" NO_DEFAULT_PATH)
if(NOT WEFT_LLVM_LIBRARY OR NOT WEFT_CLANG OR NOT WEFT_LINKER)
  message(FATAL_ERROR "The LLVM in ${llvm_programs} lacks its shared library, clang or ld.lld. ${way_out}")
endif()
message(STATUS "PoCL on LLVM ${llvm_version}: ${WEFT_POCL_LIBRARY}")

# A prefix with a PoCL of its own has OpenCL's headers beside others, such as iconv.h, that would hide the system's.
if(NOT OpenCL_INCLUDE_DIR IN_LIST CMAKE_C_IMPLICIT_INCLUDE_DIRECTORIES)
  file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/opencl-headers")
  file(CREATE_LINK "${OpenCL_INCLUDE_DIR}/CL" "${PROJECT_BINARY_DIR}/opencl-headers/CL" SYMBOLIC)
  set_target_properties(OpenCL::OpenCL PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${PROJECT_BINARY_DIR}/opencl-headers")
endif()

# The multilib without compressed instructions.
file(GLOB candidates "/usr/lib/gcc/riscv64-unknown-elf/*/rv32imf/ilp32f")
find_file(WEFT_LIBGCC libgcc.a PATHS ${candidates} NO_DEFAULT_PATH DOC "libgcc for rv32imf/ilp32f")
if(NOT WEFT_LIBGCC)
  message(FATAL_ERROR "Weft needs a libgcc.a for rv32imf/ilp32f. Install gcc-riscv64-unknown-elf, or set WEFT_LIBGCC.")
endif()
