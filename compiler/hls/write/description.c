/* Writes kernel.xml, which tells `weft link` each kernel's ports and arguments. */
#include "compiler/hls/write/registers.h"
#include "compiler/hls/write/text.h"
#include "compiler/hls/write/write.h"
#include "formats/device_image.h"

#include <CL/cl.h>
#include <string.h>

static const char *escaped(const char *text) {
    struct weft_writer out = {0};
    append_text(&out, "%s", "");
    for (; *text; text++)
        append_text(&out, strchr("<>&\"", *text) ? "&#%d;" : "%c", *text);
    return (char *)out.data;
}

static void write_argument(struct weft_writer *out, const struct weft_kernel_info *kernel, unsigned index) {
    const struct weft_argument *argument = &kernel->arguments[index];
    int space = argument->kind == WEFT_ARGUMENT_LOCAL ? 3
                : argument->address_qualifier == CL_KERNEL_ARG_ADDRESS_CONSTANT
                    ? 2
                    : argument->kind == WEFT_ARGUMENT_BUFFER;
    append_text(out,
                "      <arg name=\"%s\" id=\"%u\" addressQualifier=\"%d\" port=\"%s\" size=\"0x%x\" "
                "offset=\"0x%x\" type=\"%s\" weftTypeQualifier=\"%u\"%s/>\n",
                escaped(argument->name), index, space,
                argument->kind == WEFT_ARGUMENT_BUFFER ? "m_axi_gmem" : "s_axi_control",
                argument_bytes(argument), WEFT_FIRST_ARGUMENT_OFFSET + 4 * argument_word(kernel, index),
                escaped(argument->type_name), argument->type_qualifier,
                argument->kind == WEFT_ARGUMENT_LOCAL
                    ? format_text(" weftAlignment=\"%u\"", argument->alignment)
                : argument->never_written ? " weftNeverWritten=\"true\""
                                          : "");
}

static void write_hidden(struct weft_writer *out, const char *value, unsigned word) {
    append_text(out, "      <arg name=\"__%s\" offset=\"0x%x\" weftValue=\"%s\"/>\n", value,
                WEFT_FIRST_ARGUMENT_OFFSET + 4 * word, value);
}

static void write_size_words(struct weft_writer *out, const struct weft_kernel_info *kernel) {
    write_hidden(out, "checking", checking_word(kernel));
    for (unsigned i = 0; i < kernel->argument_count; i++)
        if (is_pointer(&kernel->arguments[i]))
            write_hidden(out, format_text("buffer_bytes_%u", i), size_word(kernel, i));
}

static unsigned local_variable_bytes(const struct pipeline *pipeline) {
    unsigned bytes = 0;
    EACH (struct memory, memory, pipeline->memories)
        bytes += memory->kind == MEMORY_LOCAL && memory->origin ? memory->bytes : 0;
    return bytes;
}

void write_description(struct weft_writer *out, const struct pipeline *pipeline) {
    const struct weft_kernel_info *kernel = pipeline->kernel;
    const uint32_t *size = kernel->required_group_size;
    append_text(out,
                "  <kernel name=\"%s\" language=\"ip_c\" hwControlProtocol=\"ap_ctrl_hs\" "
                "weftModule=\"%s\" weftRange=\"true\"",
                escaped(kernel->name), module_name(kernel));
    /* The arguments' RAM has this size, whatever the device offers its SIMT units. */
    for (unsigned i = 0; i < kernel->argument_count; i++) {
        if (kernel->arguments[i].kind == WEFT_ARGUMENT_LOCAL) {
            append_text(out, " weftLocalLimit=\"%d\"", LOCAL_LIMIT);
            break;
        }
    }
    append_text(out, " weftLocalBytes=\"%u\" weftAttributes=\"%s\"%s>\n", local_variable_bytes(pipeline),
                escaped(kernel->attributes),
                size[0] ? format_text(" weftGroupSize=\"%u %u %u\"", size[0], size[1], size[2]) : "");
    append_text(out, "    <ports>\n"
                     "      <port name=\"s_axi_control\" mode=\"slave\" range=\"0x1000\" dataWidth=\"32\" "
                     "portType=\"addressable\" base=\"0x0\"/>\n"
                     "      <port name=\"m_axi_gmem\" mode=\"master\" range=\"0xFFFFFFFF\" dataWidth=\"256\" "
                     "portType=\"addressable\" base=\"0x0\"/>\n"
                     "    </ports>\n    <args>\n");
    for (unsigned i = 0; i < kernel->argument_count; i++)
        write_argument(out, kernel, i);
    for (unsigned word = 0; word < RANGE_WORDS; word++)
        write_hidden(out, range_names[word], word);
    if (has_size_words(kernel))
        write_size_words(out, kernel);
    append_text(out, "    </args>\n  </kernel>\n");
}
