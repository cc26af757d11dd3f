/* What protocol.def says of its values, for messages. */
#ifndef WEFT_MEANING_H
#define WEFT_MEANING_H

#include <stdint.h>

/* The meaning of a value in a group such as "CAUSE". */
const char *weft_protocol_meaning(const char *group, uint32_t value, const char *unknown);

/* That of a WEFT_FAULT_* code of the hardware. */
const char *weft_fault_text(uint32_t fault);

#endif
