/* Prints the platform's vendor and its devices' names, with the headers that the RTL Kernel Wizard's host
 * has. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/opencl.h>
#include <stdio.h>
#include <xclhal2.h>

int main(void) {
    cl_platform_id platform;
    cl_device_id devices[4];
    cl_uint count = 0;
    char text[256];
    clGetPlatformIDs(1, &platform, NULL);
    clGetPlatformInfo(platform, CL_PLATFORM_VENDOR, sizeof text, text, NULL);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ACCELERATOR, 4, devices, &count);
    fputs(text, stdout);
    for (cl_uint i = 0; i < count; i++)
        if (xclGetXrtDevice(devices[i], NULL) &&
            !clGetDeviceInfo(devices[i], CL_DEVICE_NAME, sizeof text, text, NULL))
            printf(", %s", text);
}
