/* Splits a Tcl script into commands, and holds each to a list of those that only tune Vitis's circuit. */
#include "cli/vitis/vpp_scripts.h"

#include <string.h>

#define TUNING_COMMANDS                                                                                      \
    "puts create_clock set_clock_uncertainty set_part config_rtl config_schedule config_bind config_op "     \
    "config_storage config_core config_export config_debug config_sdx config_unroll config_array_partition " \
    "config_compile config_cosim validate_bd_design save_bd_design "                                         \
    "hbm_memory_subsystem::ra_master_interface "                                                             \
    "sdx_memory_subsystem::update_plram_specification"
#define TUNING_INTERFACE_OPTIONS                                                                             \
    "m_axi_addr64 m_axi_alignment_* m_axi_buffer_impl m_axi_conservative_mode m_axi_latency m_axi_max_* "    \
    "m_axi_min_* m_axi_num_* register_io trim_dangling_port"

#define SEPARATORS " \t\n="

/* Ends the command that starts at *rest, and moves past it. Its line ends become spaces. */
static char *take_command(char **rest) {
    char *start = *rest + strspn(*rest, " \t\n;"), *at = start;
    bool is_comment = *start == '#', is_quoted = false;
    for (int depth = 0; *at; at++) {
        if (*at == '\\' && at[1]) {
            if (*++at == '\n')
                at[-1] = at[0] = ' ';
        } else if (is_comment ? *at == '\n' : strchr("\n;", *at) && depth <= 0 && !is_quoted) {
            break;
        } else {
            is_quoted ^= *at == '"';
            depth += (*at == '{' || *at == '[') - (*at == '}' || *at == ']');
        }
    }
    *rest = *at ? at + 1 : at;
    *at = '\0';
    return is_comment ? at : start;
}

static void refuse(const char *path, const char *word) {
    exit(command_fail(
        "%s has \"%.80s\", which could change what the design does, and Weft runs no such script", path,
        word));
}

enum vpp_verdict vpp_take_interface_option(const char *name, const char *value, word_list *build_options) {
    const char *option =
        strcmp(name, "m_axi_auto_max_ports") == 0             ? "-weft-max-memory-ports"
        : strcmp(name, "s_axilite_auto_restart_counter") == 0 ? "-weft-restart-counter"
        : strcmp(name, "s_axilite_mailbox") == 0
            ? stand_in_format("-weft-mailbox=%s%s", value, stand_in_matches("in out", value) ? "put" : "")
            : NULL;
    if (option && !stand_in_matches("false 0 none", value))
        *APPEND(*build_options) = option;
    if (option || (strcmp(name, "m_axi_offset") == 0 && strcmp(value, "slave") == 0))
        return VPP_HONOURED;
    return stand_in_matches(TUNING_INTERFACE_OPTIONS, name) ? VPP_IGNORED : VPP_REFUSED;
}

static bool read_interface(const char *path, char *rest, word_list *build_options) {
    bool ignored = false;
    for (const char *name = strtok_r(NULL, SEPARATORS, &rest); name;) {
        const char *next = strtok_r(NULL, SEPARATORS, &rest);
        bool has_value = next && *next != '-';
        enum vpp_verdict verdict = vpp_take_interface_option(name + 1, has_value ? next : "", build_options);
        if (verdict == VPP_REFUSED)
            refuse(path, name);
        ignored |= verdict == VPP_IGNORED;
        name = has_value ? strtok_r(NULL, SEPARATORS, &rest) : next;
    }
    return ignored;
}

bool vpp_read_script(const char *path, word_list *build_options) {
    char *script = stand_in_read(path);
    bool ignored = false;
    for (char *rest = script; *rest;) {
        char *words = NULL;
        const char *name = strtok_r(take_command(&rest), " \t", &words);
        if (name && strcmp(name, "config_interface") == 0)
            ignored |= read_interface(path, words, build_options);
        else if (name && stand_in_matches(TUNING_COMMANDS, name))
            ignored = true;
        else if (name)
            refuse(path, name);
    }
    free(script);
    return ignored;
}
