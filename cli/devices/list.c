/* `weft list`: shows each device's properties. */
#include "base/size.h"
#include "cli/support/command.h"
#include "cli/support/json.h"
#include "cli/support/platform.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    JSON_VERSION = 1,
    LABEL_WIDTH = 19,
    NAMES_WIDTH = 78
};

static const struct command_option options[] = {{'j', 0, "json", .help = "as JSON, for scripts"}, {0}};

static void print_label(const char *label) {
    printf("\n  %-*s", LABEL_WIDTH, label);
}

static void print_size(const char *label, const json_t *device, const char *key) {
    print_label(label);
    fputs(weft_size_format(description_number(device, key)).text, stdout);
}

static void print_names(const char *label, const json_t *names) {
    size_t column = NAMES_WIDTH;
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        if (column + strlen(name) >= NAMES_WIDTH) {
            print_label(i ? "" : label);
            column = 0;
        }
        column += printf("%s%s", column ? " " : "", name);
    }
}

static void print_device(const json_t *device) {
    printf("%s: %s", description_text(device, "device"), description_text(device, "name"));
    print_label("kind");
    printf("%s, %s", description_is_simulated(device) ? "simulator" : "card",
           description_text(device, "version"));
    print_label("compute units");
    printf("%lld, of %lld lanes and %lld warps, at %lld MHz", description_number(device, "compute_units"),
           description_number(device, "lanes"), description_number(device, "warps"),
           description_number(device, "clock_mhz"));
    print_size("global memory", device, "global_memory_bytes");
    print_size("largest buffer", device, "max_allocation_bytes");
    print_size("local memory", device, "local_memory_bytes");
    print_label("largest work-group");
    printf("%lld", description_number(device, "max_work_group_size"));
    print_names("extensions", json_object_get(device, "extensions"));
    print_names("built-in kernels", json_object_get(device, "built_in_kernels"));
    putchar('\n');
}

/* A device is named by its image's path, which need not be UTF-8. */
static int print_json(json_t *devices) {
    for (size_t i = 0; i < json_array_size(devices); i++) {
        const char *key;
        json_t *device = json_array_get(devices, i), *value;
        json_object_foreach(device, key, value) {
            if (json_is_string(value))
                json_object_set_new(device, key, json_from_text(json_string_value(value)));
        }
    }
    json_auto_t *document = json_pack("{s:i, s:O}", "version", JSON_VERSION, "devices", devices);
    json_print(document);
    return EXIT_SUCCESS;
}

static int run(int argc, char **argv) {
    bool as_json = false;
    while (command_take_option(&list_command, argc, argv))
        as_json = true;

    json_auto_t *devices = platform_describe_devices();
    if (!devices)
        return EXIT_FAILURE;
    if (as_json)
        return print_json(devices);
    for (size_t i = 0; i < json_array_size(devices); i++) {
        if (i)
            putchar('\n');
        print_device(json_array_get(devices, i));
    }
    return EXIT_SUCCESS;
}

const struct command list_command = {
    .name = "list",
    .operands = "[--json]",
    .summary = "Show each device's properties",
    .options = options,
    .run = run,
};
