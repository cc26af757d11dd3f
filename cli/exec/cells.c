/* Thousands separators and decimal commas. A spelling that has two readings is refused. */
#include "cli/exec/cells.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"
/* Of thousands. The last two are a no-break space and an apostrophe, in the code page of Excel's CSV. */
#define SEPARATORS ",. '_\xa0\x92"

bool cell_to_count(const char *cell, uint64_t *count) {
    cell += *cell == '+';
    const char *end = cell + strspn(cell, DIGITS);
    char separator = *end;
    size_t groups = 0;
    if (end == cell)
        return false;
    if (end - cell <= 3 && separator && strchr(SEPARATORS, separator))
        for (; *end == separator && strspn(end + 1, DIGITS) == 3; end += 4)
            groups++;
    bool has_zero_fraction = (*end == '.' || *end == ',') && end[1] && !end[1 + strspn(end + 1, "0")];
    if ((*end && !has_zero_fraction) || (separator == '.' && groups == 1 && !*end))
        return false;

    *count = 0;
    for (; cell < end; cell++)
        if (isdigit((unsigned char)*cell) &&
            (__builtin_mul_overflow(*count, 10, count) || __builtin_add_overflow(*count, *cell - '0', count)))
            return false;
    return true;
}

bool cell_to_percent(const char *cell, double *percent) {
    char number[32] = "", *end = NULL;
    size_t length = strspn(cell, DIGITS ".,");
    const char *rest = cell + length + strspn(cell + length, " ");
    if (!length || length >= sizeof number || (*rest && strcmp(rest, "%") != 0))
        return false;
    for (size_t i = 0; i < length; i++)
        number[i] = (char)(cell[i] == ',' ? '.' : cell[i]);
    *percent = strtod(number, &end);
    return !*end;
}
