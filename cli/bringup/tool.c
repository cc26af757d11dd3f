/* Runs a bring-up tool on each device. */
#include "cli/bringup/tool.h"

#include "base/settings.h"
#include "runtime/driver/device_names.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    JSON_VERSION = 1
};

const struct command_option tool_options[] = {{'j', 0, "json", .help = "as JSON, for scripts"}, {0}};

const char *tool_take_remedy(struct weft_message *message, const char *fallback) {
    char *separator = strstr(message->text, "; ");
    if (!separator)
        return fallback;
    *separator = '\0';
    return separator + strlen("; ");
}

bool tool_report_problem(const struct tool_visit *visit, struct weft_message *problem) {
    const char *remedy = tool_take_remedy(problem, NULL);
    json_object_set_new(visit->report, "problem", json_from_text(problem->text));
    json_object_set_new(visit->report, "try", remedy ? json_from_text(remedy) : json_null());
    if (visit->prints)
        printf("  problem: %s\n", problem->text);
    if (visit->prints && remedy)
        printf("  try: %s\n", remedy);
    return false;
}

struct walk {
    bool (*visit)(const struct tool_visit *visit);
    bool prints, all_well;
    json_t *reports;
};

static void visit_device(struct walk *walk, const char *device) {
    struct tool_visit visit = {device, walk->prints, json_pack("{so}", "device", json_from_text(device))};
    if (walk->prints)
        printf("%s%s\n", json_array_size(walk->reports) ? "\n" : "", device);
    bool well = walk->visit(&visit);
    json_object_set_new(visit.report, "ok", json_boolean(well));
    json_array_append_new(walk->reports, visit.report);
    walk->all_well &= well;
}

static bool visit_default_devices(struct walk *walk) {
    struct weft_message error;
    char *names = weft_device_names(&error);
    if (!names) {
        command_fail("%s", error.text);
        return false;
    }
    if (walk->prints && !weft_setting_text(WEFT_SETTING_DEVICES) && !weft_setting_text(WEFT_SETTING_SHAPE) &&
        !weft_device_name_is_card(names))
        puts("No card was found on the PCI bus, so this is the simulator. The device `pcie` asks for a "
             "card.\n");
    for (char *rest = names; rest;)
        visit_device(walk, weft_next_device_name(&rest));
    free(names);
    return true;
}

int tool_run(const struct command *command, int argc, char **argv,
             bool (*visit)(const struct tool_visit *visit)) {
    json_auto_t *reports = json_array();
    struct walk walk = {.visit = visit, .prints = true, .all_well = true, .reports = reports};
    while (command_take_option(command, argc, argv))
        walk.prints = false;
    setvbuf(stdout, NULL, _IOLBF, 0);
    if (optind == argc && !visit_default_devices(&walk))
        return EXIT_FAILURE;
    for (int i = optind; i < argc; i++)
        visit_device(&walk, argv[i]);

    json_auto_t *document =
        json_pack("{si sb sO}", "version", JSON_VERSION, "ok", walk.all_well, "devices", reports);
    if (!walk.prints)
        json_print(document);
    return walk.all_well ? EXIT_SUCCESS : EXIT_FAILURE;
}
