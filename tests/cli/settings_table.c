/* Checks that a page's table of WEFT_* variables is the one that settings.def gives, or rewrites it so.
   usage: settings_table PAGE [--write] */
#include "base/settings.h"
#include "cli/support/files.h"

#include <err.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char heading[] = "| variable | values | default | meaning |\n|---|---|---|---|\n";

static void put_row(FILE *stream, const struct weft_setting_info *setting) {
    fprintf(stream, "| `%s` | ", setting->variable);
    if (!setting->numeric && setting->text_fallback)
        fprintf(stream, "text | `%s`", setting->text_fallback);
    else if (!setting->numeric)
        fputs("text |", stream);
    else if (setting->most == UINT64_MAX)
        fprintf(stream, "%" PRIu64 " or more | %" PRIu64, setting->least, setting->fallback);
    else
        fprintf(stream, "%" PRIu64 " %s %" PRIu64 " | %" PRIu64, setting->least,
                setting->most == setting->least + 1 ? "or" : "to", setting->most, setting->fallback);
    fprintf(stream, " | %s |\n", setting->help);
}

static char *with_current_table(const char *page) {
    const char *rest = strstr(page, heading);
    char *result;
    size_t length;
    FILE *stream = rest ? open_memstream(&result, &length) : NULL;
    if (!stream)
        errx(EXIT_FAILURE, "found no table that starts with\n%s", heading);
    rest += strlen(heading);
    fwrite(page, 1, rest - page, stream);
    for (int i = 0; i < WEFT_SETTING_COUNT; i++)
        put_row(stream, &weft_settings[i]);
    while (*rest == '|' && strchr(rest, '\n'))
        rest = strchr(rest, '\n') + 1;
    fputs(rest, stream);
    fclose(stream);
    return result;
}

int main(int argc, char **argv) {
    if (argc < 2)
        errx(2, "usage: settings_table PAGE [--write]");
    struct weft_writer file = {0};
    if (!file_read(argv[1], 1, &file))
        return EXIT_FAILURE;
    char *page = (char *)file.data, *current = with_current_table(page);
    bool right = strcmp(page, current) == 0;
    if (argc > 2 && strcmp(argv[2], "--write") == 0)
        right = file_write(argv[1], current, strlen(current));
    else if (!right)
        warnx("%s differs from settings.def; run: cmake --build build --target update_settings_table",
              argv[1]);
    free(current);
    free(page);
    return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
