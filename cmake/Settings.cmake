# What every target shares: language, warnings, sanitizers, and a build tree laid out like an installation.
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_FLAGS_RELEASE "-O2")
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
set(CMAKE_C_STANDARD 11)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")

# An installation finds the libraries that the build did.
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

find_program(CCACHE ccache)
if(CCACHE)
  set(CMAKE_C_COMPILER_LAUNCHER "${CCACHE}")
  set(CMAKE_CXX_COMPILER_LAUNCHER "${CCACHE}")
endif()

include_directories("${PROJECT_SOURCE_DIR}")
add_compile_definitions(_GNU_SOURCE CL_TARGET_OPENCL_VERSION=300)

# Each release of a compiler finds more to warn of, which should not stop a user's build.
option(WEFT_WERROR "Treat warnings about the C code as errors, as CI and scripts/lint do" OFF)
if(WEFT_WERROR)
  set(WEFT_WERROR_FLAG -Werror)
endif()
add_compile_options("$<$<COMPILE_LANGUAGE:C>:-Wall;-Wextra;${WEFT_WERROR_FLAG}>")

# The libraries are loaded into programs that may bring an older libstdc++, as conda's Python and Julia do. So each
# has a private copy of the parts that it uses.
foreach(kind SHARED MODULE)
  string(APPEND CMAKE_${kind}_LINKER_FLAGS " -static-libstdc++ -Wl,--exclude-libs,libstdc++.a,--gc-sections")
endforeach()

set(WEFT_SANITIZE "" CACHE STRING "Sanitizers for the C code, such as address,undefined or thread")
if(WEFT_SANITIZE)
  add_compile_options("$<$<COMPILE_LANGUAGE:C>:-g;-fsanitize=${WEFT_SANITIZE};-fno-sanitize-recover=all>"
                      "$<$<COMPILE_LANG_AND_ID:C,GNU>:-Wno-tsan>")
  add_link_options(-fsanitize=${WEFT_SANITIZE})
endif()

option(WEFT_COVERAGE "Count how often each line of the C code runs, for scripts/coverage" OFF)
if(WEFT_COVERAGE)
  add_library(weft_coverage STATIC "${PROJECT_SOURCE_DIR}/tests/support/coverage.c")
  target_compile_definitions(weft_coverage PRIVATE "WEFT_BUILD_FOLDER=\"${PROJECT_BINARY_DIR}\"")
  link_libraries(weft_coverage)
  add_compile_options("$<$<COMPILE_LANGUAGE:C>:--coverage;-Og>")
  add_link_options(--coverage LINKER:--wrap=_exit,--undefined=__wrap__exit)
endif()

find_package(Threads REQUIRED)
find_package(OpenCL REQUIRED)
