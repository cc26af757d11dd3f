/* A script for the linker: OpenCL comes from the ICD loader, and the functions of cl_ext_xilinx.h from Weft. */
INPUT(-lOpenCL AS_NEEDED(libweft.so))
