/* Finds emconfig.json, and takes the two values that matter from it. */
#include "runtime/emulation.h"

#include "base/files.h"
#include "runtime/core/objects/platform.h"

#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define SPACE " \t\r\n"

struct weft_emulation weft_emulation;

static bool is_in(const char *folder, char path[PATH_MAX]) {
    return folder && snprintf(path, PATH_MAX, "%s/emconfig.json", folder) < PATH_MAX && !access(path, F_OK);
}

static bool find_file(char path[PATH_MAX]) {
    char program[PATH_MAX];
    return is_in(getenv("EMCONFIG_PATH"), path) ||
           is_in(realpath("/proc/self/exe", program) ? dirname(program) : NULL, path) || is_in(".", path);
}

/* The first value of a key, without its opening quote; NULL if there is none. A program writes this file, and
   its keys say where they belong, so no more of JSON is needed. */
static const char *value_of(const char *text, const char *quoted_key) {
    for (; text && (text = strstr(text, quoted_key));) {
        text += strlen(quoted_key);
        text += strspn(text, SPACE);
        if (*text == ':') {
            text += 1 + strspn(text + 1, SPACE);
            return text + (*text == '"');
        }
    }
    return NULL;
}

static bool parse(const char *path, const char *text, struct weft_message *error) {
    const char *name = value_of(value_of(text, "\"Devices\""), "\"Name\"");
    const char *boards = value_of(text, "\"NumBoards\"");
    size_t length = name ? strcspn(name, "\"\n") : 0;
    if (!length || name[length] != '"' || length >= sizeof weft_emulation.device_name)
        return weft_fail(error, "%.400s gives no device's name; run emconfigutil again", path);
    unsigned long count = boards ? strtoul(boards, NULL, 10) : 1;
    if (count < 1 || count > WEFT_MAX_DEVICES)
        return weft_fail(error, "NumBoards in %.400s must be from 1 to %d", path, WEFT_MAX_DEVICES);
    memcpy(weft_emulation.device_name, name, length);
    weft_emulation.device_count = (unsigned)count;
    return true;
}

bool weft_emulation_read(struct weft_message *error) {
    char path[PATH_MAX];
    if (!getenv("XCL_EMULATION_MODE") || !find_file(path))
        return true;
    struct weft_writer file = {0};
    bool is_good = weft_read_file(path, 1, &file, error) && parse(path, (const char *)file.data, error);
    free(file.data);
    return is_good;
}
