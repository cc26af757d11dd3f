# The device's shape, and its sources in compile order.
set(WEFT_UNITS 1 CACHE STRING "SIMT units: 1 to 8")
set(WEFT_LANES 8 CACHE STRING "Lanes in a warp: 2, 4, 8 or 16")
set(WEFT_WARPS 32 CACHE STRING "Warps in a unit: a power of two from 4 to 64")
set(WEFT_LOCAL_BYTES 32768 CACHE STRING "Local memory of a unit")
set(WEFT_CACHE_BYTES 32768 CACHE STRING "Data cache of a unit")
set(WEFT_INSTRUCTION_CACHE_BYTES 16384 CACHE STRING "Instruction cache of a unit")
set(WEFT_MEMORY_MB 512 CACHE STRING "Simulated global memory: up to 3072")
option(WEFT_CHECKED_RTL "For testing Weft: assertions in the device and the slots, random first values, line coverage")

math(EXPR memory_pages "${WEFT_MEMORY_MB} * 256")
set(WEFT_RTL_PARAMETERS -GUnits=${WEFT_UNITS} -GLanes=${WEFT_LANES} -GWarps=${WEFT_WARPS}
    -GLocalBytes=${WEFT_LOCAL_BYTES} -GCacheBytes=${WEFT_CACHE_BYTES}
    -GInstructionCacheBytes=${WEFT_INSTRUCTION_CACHE_BYTES} -GMemoryPages=${memory_pages} PARENT_SCOPE)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS sources.txt)
file(STRINGS sources.txt sources)
list(TRANSFORM sources PREPEND "${CMAKE_CURRENT_SOURCE_DIR}/")
set(WEFT_RTL_SOURCES "${WEFT_PROTOCOL_PACKAGE}" ${sources} PARENT_SCOPE)

# weft_rtl_subset(VARIABLE REGEX) gives the protocol's package and the device's sources that match, in compile order.
function(weft_rtl_subset variable pattern)
  list(FILTER sources INCLUDE REGEX "/rtl/(${pattern})[^/]*$")
  set(${variable} "${WEFT_PROTOCOL_PACKAGE}" ${sources} PARENT_SCOPE)
endfunction()

# What the slots use of the device, and what pipelines are built from.
weft_rtl_subset(region "common/|command/weft_sequencer|slot/weft_region_pkg")
weft_rtl_subset(pipeline "common/weft_(pkg|fifo|round_robin)|arith/|memory/weft_memory_pkg")
if(WEFT_CHECKED_RTL)
  file(CONFIGURE OUTPUT assertions_on.sv CONTENT "`define WEFT_ASSERT\n")
  list(PREPEND region "${CMAKE_CURRENT_BINARY_DIR}/assertions_on.sv")
endif()
file(GLOB hls CONFIGURE_DEPENDS hls/*.sv)
set(WEFT_REGION_BASE_SOURCES ${region} PARENT_SCOPE)
set(WEFT_HLS_SOURCES ${pipeline} ${hls} PARENT_SCOPE)
