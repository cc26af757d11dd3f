/* The devices that a Vitis project asks for. Its Makefile sets XCL_EMULATION_MODE, and has `emconfigutil`
   write their name and number to emconfig.json. */
#ifndef WEFT_EMULATION_H
#define WEFT_EMULATION_H

#include "base/message.h"

/* All zero outside emulation, and without that file. */
extern struct weft_emulation {
    char device_name[256];
    unsigned device_count;
} weft_emulation;

bool weft_emulation_read(struct weft_message *error);

#endif
