/* protocol.def as a table of text. */
#include "protocol/meaning.h"

#include "base/array.h"

#include <string.h>

const char *weft_protocol_meaning(const char *group, uint32_t value, const char *unknown) {
    static const struct {
        const char *group;
        uint32_t value;
        const char *meaning;
    } items[] = {
#define GROUP(prefix, title)
#define ITEM(prefix, name, value, meaning) {#prefix, value, meaning},
#include "protocol/protocol.def"
    };
    for (size_t i = 0; i < WEFT_COUNT(items); i++)
        if (items[i].value == value && !strcmp(items[i].group, group))
            return items[i].meaning;
    return unknown;
}

const char *weft_fault_text(uint32_t fault) {
    return weft_protocol_meaning("FAULT", fault, "unknown fault");
}
