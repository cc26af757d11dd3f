/* The stand-ins for `emconfigutil` and `platforminfo`. Every platform's name means the simulated device. */
#include "cli/support/files.h"
#include "cli/support/json.h"
#include "cli/vitis/stand_in.h"
#include "cli/vitis/tools.h"

#include <string.h>

/* A platform is given by its name, or by the path of its .xpfm file. */
static json_t *platform_name(const char *platform) {
    const char *name = basename(platform);
    int length = (int)(strlen(name) - (stand_in_matches("?*.xpfm", name) ? strlen(".xpfm") : 0));
    return json_from_text(stand_in_format("%.*s", length, name));
}

static int write_json(const char *path, const json_t *document) {
    char *text = need_memory(json_dumps(document, JSON_INDENT(4)));
    stand_in_make_room(path);
    bool written = file_write(path, text, strlen(text));
    free(text);
    return written ? EXIT_SUCCESS : EXIT_FAILURE;
}

int emconfigutil_run(int argc, char **argv) {
    static const struct option options[] = {
        {"platform", required_argument, NULL, 'f'}, {"nd", required_argument, NULL, 'n'},
        {"od", required_argument, NULL, 'o'},       {"platform_repo_paths", required_argument, NULL, 'r'},
        {"save-temps", no_argument, NULL, 's'},     {0}};
    const char *platform = NULL, *devices = "1", *folder = ".";
    for (int option; (option = getopt_long(argc, argv, "f:s", options, NULL)) != -1;) {
        if (option == '?')
            return EXIT_USAGE;
        platform = option == 'f' ? optarg : platform;
        devices = option == 'n' ? optarg : devices;
        folder = option == 'o' ? optarg : folder;
    }
    if (!platform || !*basename(platform) || optind < argc)
        return command_fail("give --platform NAME, and otherwise only --nd and --od");
    char *end = NULL;
    long count = strtol(devices, &end, 10);
    if (*end || count < 1)
        return command_fail("--nd is \"%s\", but must be a number of devices", devices);

    json_auto_t *document = need_memory(
        json_pack("{s:s, s:{s:[{s:s, s:[{s:o}]}]}}", "Comment", "Written by Weft", "Platform", "Boards",
                  "NumBoards", stand_in_format("%ld", count), "Devices", "Name", platform_name(platform)));
    return write_json(stand_in_format("%s/emconfig.json", folder), document);
}

/* The keys are those that Makefiles and their scripts ask for. */
static json_t *describe_platform(const char *platform) {
    json_auto_t *name = platform_name(platform);
    json_t *hardware =
        json_pack("{s:O, s:O, s:s, s:{s:s, s:s}, s:{s:{s:{s:s, s:s}}}}", "name", name, "uniqueName", name,
                  "vendor", "Weft", "board", "name", "weft", "part", "simulated", "extensions", "raptor2",
                  "feature_support", "DDR", "1", "HOST", "1");
    json_t *description = need_memory(json_deep_copy(hardware));
    json_object_set_new(description, "hardwarePlatform", hardware);
    return description;
}

static int print_value(const json_t *value, const char *key) {
    char *path = need_memory(strdup(key));
    for (char *rest = path; rest;)
        value = json_object_get(value, strsep(&rest, "."));
    free(path);
    if (!value)
        return command_fail("Weft's platform has no %s; --json lists what it has", key);
    if (json_is_string(value))
        puts(json_string_value(value));
    else
        json_print(value);
    return EXIT_SUCCESS;
}

int platforminfo_run(int argc, char **argv) {
    static const struct option options[] = {
        {"platform", required_argument, NULL, 'p'}, {"hw", required_argument, NULL, 'd'},
        {"json", optional_argument, NULL, 'j'},     {"output", required_argument, NULL, 'o'},
        {"list", no_argument, NULL, 'l'},           {"force", no_argument, NULL, 'f'},
        {"verbose", no_argument, NULL, 'v'},        {0}};
    const char *platform = "weft", *key = NULL, *output = NULL;
    bool as_json = false, lists = false;
    for (int option; (option = getopt_long(argc, argv, "p:d:j::o:lfv", options, NULL)) != -1;) {
        if (option == '?')
            return EXIT_USAGE;
        platform = option == 'p' || option == 'd' ? optarg : platform;
        key = option == 'j' ? optarg : key;
        output = option == 'o' ? optarg : output;
        as_json |= option == 'j';
        lists |= option == 'l';
    }
    json_auto_t *description = describe_platform(optind < argc ? argv[optind] : platform);
    if (output && !freopen(output, "w", stdout))
        return command_fail("cannot write %s: %m", output);
    if (key)
        return print_value(description, key);
    json_auto_t *list = need_memory(json_pack("{s:[O]}", "platforms", description));
    if (as_json || lists)
        json_print(lists ? list : description);
    else
        printf("Platform:    %s\nVendor:      Weft\nDescription: Weft's simulated device\n",
               json_string_value(json_object_get(description, "name")));
    return EXIT_SUCCESS;
}
