/* Splits a Tcl script into commands, and holds each to a list of those that only tune Vitis's circuit. */
#include "cli/vitis/vpp_scripts.h"

#include "cli/vitis/stand_in.h"

#include <string.h>

#define TUNING_COMMANDS                                                                                      \
    "puts create_clock set_clock_uncertainty set_part config_rtl config_schedule config_bind config_op "     \
    "config_storage config_core config_export config_debug config_sdx config_unroll config_array_partition " \
    "config_compile config_cosim validate_bd_design save_bd_design "                                         \
    "sdx_memory_subsystem::update_plram_specification"
#define TUNING_INTERFACE_OPTIONS                                                                             \
    "-m_axi_addr64* -m_axi_alignment_* -m_axi_buffer_impl* -m_axi_conservative_mode* -m_axi_latency* "       \
    "-m_axi_max_* -m_axi_min_* -m_axi_num_* -m_axi_auto_max_ports* -register_io* -trim_dangling_port*"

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

static bool check_interface(const char *path, char *options) {
    bool has_many_ports = false;
    for (const char *word, *before = ""; (word = strtok_r(NULL, " \t\n=", &options)); before = word) {
        if (*word == '-' && !stand_in_matches(TUNING_INTERFACE_OPTIONS, word))
            refuse(path, word);
        if (strcmp(word, "-m_axi_auto_max_ports") == 0)
            has_many_ports = true;
        if (strcmp(before, "-m_axi_auto_max_ports") == 0 && stand_in_matches("false 0", word))
            has_many_ports = false;
    }
    return has_many_ports;
}

bool vpp_check_script(const char *path) {
    char *script = stand_in_read(path);
    bool has_many_ports = false;
    for (char *rest = script; *rest;) {
        char *words = NULL;
        const char *name = strtok_r(take_command(&rest), " \t", &words);
        if (name && strcmp(name, "config_interface") == 0)
            has_many_ports |= check_interface(path, words);
        else if (name && !stand_in_matches(TUNING_COMMANDS, name))
            refuse(path, name);
    }
    free(script);
    return has_many_ports;
}
