/* `weft reset`: resets a device from outside, and checks that it comes back. */
#include "cli/bringup/tool.h"
#include "runtime/driver/driver.h"

#include <stdio.h>

static bool reset_device(const struct tool_visit *visit) {
    struct weft_message error;
    struct weft_transport *transport = weft_transport_open(visit->device, &error);
    if (!transport)
        return tool_report_problem(visit, &error);
    if (!transport->ops->reset(transport, &error)) {
        transport->ops->close(transport);
        return tool_report_problem(visit, &error);
    }
    struct weft_driver *driver = weft_driver_attach(transport, &error);
    if (!driver)
        return tool_report_problem(visit, &error);
    weft_driver_close(driver);
    if (visit->prints)
        puts("  was reset, and answers");
    return true;
}

static int run(int argc, char **argv) {
    return tool_run(&reset_command, argc, argv, reset_device);
}

const struct command reset_command = {
    .name = "reset",
    .summary = "Reset each device, and check that it comes back",
    TOOL_COMMAND_LINE,
    .run = run,
};
