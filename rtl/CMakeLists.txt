# The device's sources in compile order.
option(WEFT_CHECKED_RTL "For testing Weft: assertions in the device and the slots, random first values, line coverage")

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
