/* Frees what a launch took on the host and on the device. */
#include "runtime/core/graph/kernel_run.h"

#include <stdlib.h>

void weft_kernel_run_free(struct weft_kernel_run *run, struct weft_hardware *hardware) {
    if (!run)
        return;
    if (run->output.address) {
        weft_driver_free(hardware->driver, run->output.address, WEFT_PRINTF_BUFFER_BYTES);
        hardware->printf_buffers--;
    }
    if (run->call_body)
        weft_drop(run->code);
    free(run->output.records);
    free(run->call_body);
    free(run->buffers);
    free(run->windows);
    free(run);
}
