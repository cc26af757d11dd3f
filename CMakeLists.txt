cmake_minimum_required(VERSION 3.20)
project(Weft VERSION 0.1.0 LANGUAGES C CXX)

include(cmake/Settings.cmake)
include(cmake/Shapes.cmake)
include(cmake/Testing.cmake)
include(cmake/Verilate.cmake)

foreach(part base protocol formats transport rtl sim linker compiler runtime/driver runtime cli hls-kernels
             bench examples board tests)
  add_subdirectory(${part})
endforeach()
include(cmake/Install.cmake)
