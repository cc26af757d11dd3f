# shellcheck shell=bash
# Source this file in Bash or Zsh, to build and run Vitis host programs with Weft.
XILINX_XRT=$(cd -P "$(dirname "${BASH_SOURCE[0]:-$0}")" >/dev/null && pwd)
export XILINX_XRT
export LD_LIBRARY_PATH="$XILINX_XRT/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
export PYTHONPATH="$XILINX_XRT/python${PYTHONPATH:+:$PYTHONPATH}"
export PKG_CONFIG_PATH="$XILINX_XRT/lib/pkgconfig${PKG_CONFIG_PATH:+:$PKG_CONFIG_PATH}"
export CMAKE_PREFIX_PATH="$XILINX_XRT${CMAKE_PREFIX_PATH:+:$CMAKE_PREFIX_PATH}"
# Debian's loader reads the first, and Khronos's the second.
export OCL_ICD_VENDORS="$XILINX_XRT/lib/libweft.so" OCL_ICD_FILENAMES="$XILINX_XRT/lib/libweft.so"
export WEFT_PLATFORM_NAME=Xilinx
