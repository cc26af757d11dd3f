/* What each v++ option means to Weft, and how the command line and a configuration file spell them. */
#include "cli/vitis/vpp_options.h"

#include "cli/vitis/vpp_scripts.h"

#include <ctype.h>
#include <string.h>
#include <unistd.h>

enum {
    MOST_NESTED_CONFIGURATIONS = 16
};

enum meaning {
    COMPILE = VPP_COMPILE,
    LINK = VPP_LINK,
    PACKAGE = VPP_PACKAGE,
    TARGET,
    MODE,
    KERNEL,
    INPUT,
    OUTPUT,
    WORK_FOLDER,
    DEFINE,
    INCLUDE,
    COMPILER_FLAGS,
    MANY_PORTS,
    CONFIGURATION,
    LINK_LINE,
    EFFORT,
    SCRIPT,
    INTERFACE,
    PARAMETER,
    PROPERTY,
    OLD_ADVANCED,
    ACCEPTED, /* any value is as good as another */
    IGNORED,
    REFUSED,
};

/* The first row that matches counts. A letter's name is the letter alone. */
static const struct rule {
    const char *names; /* patterns */
    bool takes_value;
    enum meaning meaning;
    const char *refusal;
} rules[] = {
    {"c compile", false, COMPILE, NULL},
    {"l link", false, LINK, NULL},
    {"p package", false, PACKAGE, NULL},
    {"t target", true, TARGET, NULL},
    {"mode", true, MODE, NULL},
    {"k kernel hls.syn.top", true, KERNEL, NULL},
    {"input_files hls.syn.file", true, INPUT, NULL},
    {"o output hls.package.output.file", true, OUTPUT, NULL},
    {"work_dir", true, WORK_FOLDER, NULL},
    {"D define", true, DEFINE, NULL},
    {"I include", true, INCLUDE, NULL},
    {"hls.syn.cflags", true, COMPILER_FLAGS, NULL},
    {"max_memory_ports hls.max_memory_ports", true, MANY_PORTS, NULL},
    {"config", true, CONFIGURATION, NULL},
    {"nk sp sc connectivity.nk connectivity.sp connectivity.sc connectivity.stream_connect kernel_frequency "
     "clock.freqHz clock.defaultFreqHz clock.id freqhz",
     true, LINK_LINE, NULL},
    {"O optimize", true, EFFORT, NULL},
    {"hls.pre_tcl hls.post_tcl", true, SCRIPT, NULL},
    {"hls.syn.interface.*", true, INTERFACE, NULL},
    {"advanced.param", true, PARAMETER, NULL},
    {"advanced.prop vivado.prop", true, PROPERTY, NULL},
    {"xp", true, OLD_ADVANCED, NULL},
    {"f platform part hls.flow_target hls.package.output.format", true, ACCEPTED, NULL},

    {"connectivity.connect", true, REFUSED, "Weft joins kernels only by streams and by memory"},
    {"custom_script linkhook.* reuse_impl reuse_bit to_step from_step export_script export_archive", true,
     REFUSED, "it steers Vivado, which Weft does not run"},
    {"hls.syn.directive.interface hls.syn.blackbox.* hls.syn.file_cflags", true, REFUSED,
     "it changes the kernel, which Weft builds from its sources and their pragmas alone"},
    {"aie.*", true, REFUSED, "Weft has no AI Engines"},

    {"g debug s save-temps no_ip_cache package.defer_aie_run package.enable_aie_debug package.no_image",
     false, IGNORED, NULL},
    {"R report_level r report j jobs temp_dir log_dir report_dir messageDb message-rules dk slr "
     "remote_ip_cache user_ip_repo_paths board_connection user_board_repo_paths platform_repo_paths "
     "trace_memory "
     "profile_kernel memory_port_data_width sys_config advanced.misc connectivity.slr connectivity.noc.* "
     "clock.* "
     "debug.* profile.* package.* vivado.* hls.*",
     true, IGNORED, NULL},
};

/* An option with its value, and where it stood. */
struct setting {
    const char *name, *value;
    const char *file; /* NULL for the command line */
    int depth;        /* of configuration files */
};

static const char *spelled(const struct setting *setting) {
    if (setting->file)
        return stand_in_format("%s in %s", setting->name, setting->file);
    return stand_in_format("%s%s", setting->name[0] && !setting->name[1] ? "-" : "--", setting->name);
}

static const struct rule *find_rule(const struct setting *setting) {
    for (const struct rule *rule = rules; rule < rules + WEFT_COUNT(rules); rule++)
        if (stand_in_matches(rule->names, setting->name))
            return rule;
    exit(command_fail("%s is no option that Weft knows, so it cannot tell whether the result depends on it",
                      spelled(setting)));
}

static void refuse(const struct setting *setting, const char *reason) {
    exit(command_fail("%s is not supported: %s", spelled(setting), reason));
}

static void ignore(struct vpp_request *request, const struct setting *setting) {
    const char *name = setting->file ? setting->name : spelled(setting);
    WEFT_EACH (earlier, request->ignored)
        if (strcmp(*earlier, name) == 0)
            return;
    *APPEND(request->ignored) = name;
}

/* A configuration's paths are from its own folder if the file is there, and else from the current one. */
static const char *path_in(const struct setting *setting) {
    const char *slash = setting->file && *setting->value != '/' ? strrchr(setting->file, '/') : NULL;
    if (!slash)
        return setting->value;
    const char *beside =
        stand_in_format("%.*s/%s", (int)(slash - setting->file), setting->file, setting->value);
    return access(beside, F_OK) == 0 ? beside : setting->value;
}

void vpp_add_words(word_list *words, const char *text) {
    while (*(text += strspn(text, " \t"))) {
        char *word = need_memory(calloc(strlen(text) + 1, 1)), *end = word, quote = '\0';
        for (; *text && (quote || !isblank((unsigned char)*text)); text++) {
            if (quote ? *text == quote : *text == '"' || *text == '\'')
                quote ^= *text;
            else
                *end++ = *text;
        }
        *APPEND(*words) = word;
    }
}

static void take_script(struct vpp_request *request, struct setting setting, const char *name) {
    setting.value = name;
    if (vpp_read_script(path_in(&setting), &request->compiler_options))
        *APPEND(request->ignored) = stand_in_format("the tuning in %s", name);
}

static void take_interface(struct vpp_request *request, const struct setting *setting) {
    enum vpp_verdict verdict = vpp_take_interface_option(strrchr(setting->name, '.') + 1, setting->value,
                                                         &request->compiler_options);
    if (verdict == VPP_REFUSED)
        refuse(setting, "it changes the kernel's ports");
    if (verdict == VPP_IGNORED)
        ignore(request, setting);
}

static void take_parameter(struct vpp_request *request, const struct setting *setting) {
    if (stand_in_matches("*SysLink*Tcl=*", setting->value))
        take_script(request, *setting, strchr(setting->value, '=') + 1);
    else
        ignore(request, setting);
}

static void take_property(struct vpp_request *request, const struct setting *setting) {
    if (stand_in_matches("kernel.*.kernel_flags=*", setting->value))
        *APPEND(request->kernel_flags) = setting->value + strlen("kernel.");
    else if (strcasestr(setting->value, ".verilog_define=") || strcasestr(setting->value, ".generic="))
        refuse(setting,
               "it changes the RTL; set the macro or the parameter in the kernel's packaging script");
    else
        ignore(request, setting);
}

static void read_configuration(struct vpp_request *request, const struct setting *setting);

static void take(struct vpp_request *request, const struct rule *rule, struct setting setting) {
    const char *value = setting.value, *dot = strrchr(setting.name, '.'), *colon = strchr(value, ':');
    switch (rule->meaning) {
    case COMPILE:
    case LINK:
    case PACKAGE:
        if (request->step && request->step != (enum vpp_step)rule->meaning)
            exit(command_fail("give only one of -c, -l and -p"));
        request->step = (enum vpp_step)rule->meaning;
        break;
    case TARGET:
        request->target = value;
        break;
    case MODE:
        if (strcmp(value, "hls") != 0)
            refuse(&setting, "the only mode that Weft has is hls");
        break;
    case KERNEL:
        request->kernel = value;
        break;
    case INPUT:
        *APPEND(request->inputs) = path_in(&setting);
        break;
    case OUTPUT:
        request->output = value;
        break;
    case WORK_FOLDER:
        request->work_folder = value;
        break;
    case DEFINE:
    case INCLUDE:
        *APPEND(request->compiler_options) = rule->meaning == DEFINE ? "-D" : "-I";
        *APPEND(request->compiler_options) = rule->meaning == DEFINE ? value : path_in(&setting);
        break;
    case COMPILER_FLAGS:
        vpp_add_words(&request->compiler_options, value);
        break;
    case MANY_PORTS:
        *APPEND(request->kernel_flags) = stand_in_format("%s.kernel_flags=-weft-max-memory-ports", value);
        break;
    case CONFIGURATION:
        read_configuration(request, &setting);
        break;
    case LINK_LINE:
        if (strpbrk(value, "\n#;"))
            refuse(&setting, "its value has a line end, a # or a semicolon");
        *APPEND(request->link_lines) = stand_in_format("%s=%s", dot ? dot + 1 : setting.name, value);
        break;
    case EFFORT:
        request->is_quick = strcmp(value, "quick") == 0;
        if (!request->is_quick)
            ignore(request, &setting);
        break;
    case SCRIPT:
        take_script(request, setting, value);
        break;
    case INTERFACE:
        take_interface(request, &setting);
        break;
    case PARAMETER:
        take_parameter(request, &setting);
        break;
    case PROPERTY:
        take_property(request, &setting);
        break;
    case OLD_ADVANCED:
        setting.value = colon ? colon + 1 : value;
        (stand_in_matches("*prop:*", value) ? take_property : take_parameter)(request, &setting);
        break;
    case ACCEPTED:
        break;
    case IGNORED:
        ignore(request, &setting);
        break;
    case REFUSED:
        refuse(&setting, rule->refusal);
    }
}

static char *trim(char *text) {
    text += strspn(text, " \t");
    for (size_t length = strlen(text); length && isblank((unsigned char)text[length - 1]);)
        text[--length] = '\0';
    return text;
}

static void read_configuration(struct vpp_request *request, const struct setting *setting) {
    const char *path = path_in(setting), *section = "";
    if (setting->depth == MOST_NESTED_CONFIGURATIONS)
        exit(command_fail("the configuration %s includes itself", path));
    int number = 0;
    for (char *rest = stand_in_read(path); rest;) {
        char *line = strsep(&rest, "\n");
        number++;
        line[strcspn(line, "#;")] = '\0';
        line = trim(line);
        if (stand_in_matches("\\[*]", line)) {
            section = stand_in_format("%s.", trim(strsep(&(char *){line + 1}, "]")));
        } else if (*line) {
            const char *key = trim(strsep(&line, "="));
            if (!line)
                exit(command_fail("%s:%d: a line must be [SECTION] or NAME=VALUE", path, number));
            struct setting inner = {stand_in_format("%s%s", section, key), trim(line), path,
                                    setting->depth + 1};
            const struct rule *rule = find_rule(&inner);
            if (rule->takes_value || !stand_in_matches("0 false no off", inner.value))
                take(request, rule, inner);
        }
    }
}

/* `words` ends with NULL. Returns how many of them the option takes. */
static int take_option(struct vpp_request *request, char **words) {
    const char *word = words[0];
    bool is_long = word[1] == '-';
    const char *name = word + 1 + is_long;
    size_t length = is_long ? strcspn(name, "=") : 1;
    struct setting setting = {.name = stand_in_format("%.*s", (int)length, name), .value = ""};
    const struct rule *rule = find_rule(&setting);
    bool is_joined = name[length] != '\0';
    if (is_joined && !rule->takes_value)
        exit(command_fail("%s takes no value, but was given as %s", spelled(&setting), word));
    if (rule->takes_value && rule->meaning != REFUSED)
        setting.value = is_joined ? name + length + is_long : words[1];
    if (!setting.value)
        exit(command_fail("%s needs a value", word));
    take(request, rule, setting);
    return 1 + (rule->takes_value && !is_joined);
}

struct vpp_request vpp_read_options(int argc, char **argv) {
    struct vpp_request request = {0};
    for (int next = 1; next < argc;) {
        if (argv[next][0] == '-' && argv[next][1])
            next += take_option(&request, argv + next);
        else
            *APPEND(request.inputs) = argv[next++];
    }
    return request;
}
