/* The constants of protocol.def for C: ITEM(REG, MAGIC, ...) is WEFT_REG_MAGIC. */
#ifndef WEFT_PROTOCOL_H
#define WEFT_PROTOCOL_H

/* An enumeration for each, because some need all 32 bits and would make their neighbours unsigned. */
#define GROUP(prefix, title)
#define ITEM(prefix, name, value, meaning)                                                                   \
    __extension__ enum { WEFT_##prefix##_##name = (value) };
#include "protocol/protocol.def"
#undef ITEM
#undef GROUP

enum {
    WEFT_ENGINE_COUNT = WEFT_ENGINE_REGISTERS + 1
};

#endif
