/* cmocka, with the headers that it needs first, and the assertions on text that it lacks. */
#ifndef WEFT_TEST_CHECK_H
#define WEFT_TEST_CHECK_H

#include "base/array.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* cmocka cuts a message at 1 KB, so text of any length goes through this. */
void show_text(const char *text);
#define fail_showing(text, ...)                                                                              \
    do {                                                                                                     \
        show_text(text);                                                                                     \
        fail_msg(__VA_ARGS__);                                                                               \
    } while (0)

/* Ends a case that cannot run here. CTest then lists its program as skipped, and the scripts show the reason.
 */
#define skip_because(reason)                                                                                 \
    do {                                                                                                     \
        print_message("Skipped %s: %s\n", __func__, reason);                                                 \
        skip();                                                                                              \
    } while (0)

void assert_contains(const char *text, const char *part);
void assert_lacks(const char *text, const char *part);

#endif
