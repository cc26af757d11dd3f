/* Parses and formats sizes. */
#include "base/size.h"

#include <ctype.h>
#include <inttypes.h>
#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char units[] = "KMGT";

bool weft_size_parse(const char *text, int64_t *bytes) {
    if (!isdigit((unsigned char)*text))
        return false;
    /* The host's own locale may have a decimal comma. */
    locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);
    if (!plain)
        return false;
    char *rest;
    double size = strtod_l(text, &rest, plain);
    freelocale(plain);
    rest += *rest == ' ';
    const char *unit = *rest ? strchr(units, toupper((unsigned char)*rest)) : NULL;
    if (unit) {
        size = ldexp(size, 10 * (int)(unit - units + 1));
        rest += rest[1] == 'i' ? 2 : 1;
    }
    if ((*rest && strcasecmp(rest, "B") != 0) || size >= 0x1p63)
        return false;
    *bytes = (int64_t)ceil(size);
    return true;
}

struct weft_size_text weft_size_format(int64_t bytes) {
    struct weft_size_text size;
    int power = 0;
    for (; bytes && bytes % 1024 == 0 && units[power]; power++)
        bytes /= 1024;
    if (power)
        snprintf(size.text, sizeof size.text, "%" PRId64 " %cB", bytes, units[power - 1]);
    else
        snprintf(size.text, sizeof size.text, "%" PRId64 " bytes", bytes);
    return size;
}
