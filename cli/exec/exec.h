/* What `weft exec` shares with `weft explore`. A function that fails has printed why. */
#ifndef WEFT_CLI_EXEC_H
#define WEFT_CLI_EXEC_H

#include "cli/support/command.h"

extern const struct option_choice exec_device_types[];

/* Fails if WEFT_DEVICES names a card. */
bool exec_devices_take_shapes(void);

#endif
