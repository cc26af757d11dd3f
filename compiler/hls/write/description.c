/* Lays out a kernel's argument registers, and writes its element of kernel.xml. */
#include "compiler/hls/write/verilog.h"
#include "formats/device_image.h"

#include <CL/cl.h>
#include <string.h>

const char *const range_names[RANGE_WORDS] = {
    "local_size_0",  "local_size_1",    "local_size_2",    "group_count_0",   "group_count_1",
    "group_count_2", "global_offset_0", "global_offset_1", "global_offset_2", "work_dim"};

static unsigned argument_bytes(const struct weft_argument *argument) {
    return argument->kind == WEFT_ARGUMENT_BUFFER ? sizeof(uint64_t) : argument->bytes;
}

unsigned argument_word(const struct weft_kernel_info *kernel, unsigned index) {
    unsigned word = RANGE_WORDS;
    for (unsigned i = 0; i < index; i++)
        word += (argument_bytes(&kernel->arguments[i]) + 3) / 4;
    return word;
}

static bool is_pointer(const struct weft_argument *argument) {
    return argument->kind == WEFT_ARGUMENT_BUFFER || argument->kind == WEFT_ARGUMENT_LOCAL;
}

unsigned checking_word(const struct weft_kernel_info *kernel) {
    return argument_word(kernel, kernel->argument_count);
}

unsigned size_word(const struct weft_kernel_info *kernel, unsigned index) {
    unsigned word = checking_word(kernel) + 1;
    for (unsigned i = 0; i < index; i++)
        word += is_pointer(&kernel->arguments[i]);
    return word;
}

bool has_size_words(const struct weft_kernel_info *kernel) {
    unsigned buffers = 0, words = size_word(kernel, kernel->argument_count);
    for (unsigned i = 0; i < kernel->argument_count; i++)
        buffers += kernel->arguments[i].kind == WEFT_ARGUMENT_BUFFER;
    /* A call also carries a window for each buffer, and the start. */
    return words > size_word(kernel, 0) &&
           words + (buffers ? buffers : 1) + 1 <= WEFT_DEVICE_IMAGE_MOST_PAIRS;
}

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
                argument_bytes(argument), FIRST_ARGUMENT_OFFSET + 4 * argument_word(kernel, index),
                escaped(argument->type_name), argument->type_qualifier,
                argument->kind == WEFT_ARGUMENT_LOCAL
                    ? format_text(" weftAlignment=\"%u\"", argument->alignment)
                : argument->never_written ? " weftNeverWritten=\"true\""
                                          : "");
}

static void write_hidden(struct weft_writer *out, const char *value, unsigned word) {
    append_text(out, "      <arg name=\"__%s\" offset=\"0x%x\" weftValue=\"%s\"/>\n", value,
                FIRST_ARGUMENT_OFFSET + 4 * word, value);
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
