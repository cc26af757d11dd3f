/* A host that checks nothing. It runs the kernel `broken` in the mode that its argument gives. */
#include <experimental/xrt_profile.h>
#include <xrt/xrt_kernel.h>

int main(int argc, char **argv) {
    xuid_t uuid;
    xrtDeviceHandle device = xrtDeviceOpen(0);
    xrtDeviceLoadXclbinFile(device, getenv("IMAGE"));
    xrtDeviceGetXclbinUUID(device, uuid);
    xrtURStart(1, "the \"work\"", "all of it");
    xrtRunWait(xrtKernelRun(xrtPLKernelOpen(device, uuid, "broken"), xrtBOAlloc(device, 64, 0, 0),
                            argc > 1 ? atoi(argv[1]) : 0));
    xrtUEMark("done");
    xrtUREnd(1);
}
