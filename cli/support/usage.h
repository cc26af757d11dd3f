/* Help, as text for a terminal. */
#ifndef WEFT_CLI_USAGE_H
#define WEFT_CLI_USAGE_H

#include "base/settings.h"
#include "cli/support/command.h"

#include <stdio.h>

void usage_print_line(FILE *stream, const struct command *command);
void usage_print(const struct command *command);
/* `commands` ends with NULL. */
void usage_print_overview(FILE *stream, const struct command *const *commands);

struct usage_label {
    char text[96];
};
/* Such as "-o, --output IMAGE". */
struct usage_label usage_option_label(const struct command_option *option);
/* Such as "WEFT_CACHE_MB (default 256)". */
struct usage_label usage_setting_label(const struct weft_setting_info *setting);

#endif
