/* What the bring-up tools share: their command line, the walk over devices, and their JSON document. */
#ifndef WEFT_CLI_BRINGUP_TOOL_H
#define WEFT_CLI_BRINGUP_TOOL_H

#include "cli/support/command.h"
#include "cli/support/json.h"
#include "transport/transport.h"

/* The fields of struct command that are the same for each tool. */
#define TOOL_COMMAND_LINE                                                                                    \
    .operands = "[--json] [DEVICE...]", .operand_kind = OPERANDS_DEVICES, .options = tool_options,           \
    .details = "A DEVICE is `sim`, `pcie:ADDRESS`, or `pcie` for the first card. Default: those in "         \
               "WEFT_DEVICES, else every card found, else `sim`."

extern const struct command_option tool_options[];

struct tool_visit {
    const char *device;
    bool prints;    /* false with --json */
    json_t *report; /* the device's object in the document */
};

/* Calls `visit` for each device, and returns the exit status: success if every call returned true. */
int tool_run(const struct command *command, int argc, char **argv,
             bool (*visit)(const struct tool_visit *visit));

/* Splits "cause; remedy" in place. Returns the remedy, or `fallback` if there is none. */
const char *tool_take_remedy(struct weft_message *message, const char *fallback);

/* Reports why the device cannot be used. Returns false. */
bool tool_report_problem(const struct tool_visit *visit, struct weft_message *problem);

#endif
