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
add_compile_options("$<$<COMPILE_LANGUAGE:C>:-Wall;-Wextra;-Werror>")

set(WEFT_SANITIZE "" CACHE STRING "Sanitizers for the C code, such as address,undefined or thread")
if(WEFT_SANITIZE)
  add_compile_options("$<$<COMPILE_LANGUAGE:C>:-g;-fsanitize=${WEFT_SANITIZE};-fno-sanitize-recover=all>"
                      "$<$<COMPILE_LANG_AND_ID:C,GNU>:-Wno-tsan>")
  add_link_options(-fsanitize=${WEFT_SANITIZE})
endif()

find_package(Threads REQUIRED)
find_package(OpenCL REQUIRED)
