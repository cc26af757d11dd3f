/* Version 1 stored the generated module weft_region as its last file, in place of the kernels' modules,
   protocols and streams. They are read back from the lines of that text. */
#include "formats/device_image_version1.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct recovery {
    struct weft_device_image *image;
    const char *text;
    uint32_t instances, engines; /* one of each for every slot, in order */
    struct weft_device_image_stream stream;
};

static struct weft_slot_kernel *next_kernel(const struct recovery *recovery, uint32_t *count) {
    const struct weft_device_image *image = recovery->image;
    uint32_t slot = (*count)++;
    return slot < image->slot_count ? &image->kernels[image->slots[slot].kernel] : NULL;
}

/* NOLINTBEGIN(cert-err34-c): the image's reader checks the numbers */
static void read_stream_line(struct recovery *recovery, const char *line) {
    struct weft_device_image *image = recovery->image;
    struct weft_device_image_stream *stream = &recovery->stream;
    sscanf(line, " weft_slot_stream #(.Width(%*u), .Depth(%u", &stream->depth);
    sscanf(line, " .sender_status_o(ports%u[%u", &stream->sender.slot, &stream->sender.port);
    if (sscanf(line, " .receiver_status_o(ports%u[%u", &stream->receiver.slot, &stream->receiver.port) == 2)
        image->streams[image->stream_count++] = *stream;
}

/* A master's address pin is widened like this, after its slot's instance: wire [63:0] araddr_i = 64'(NET); */
static void read_address_line(const struct recovery *recovery, const char *line) {
    static const char mark[] = "addr_i = 64'(", declaration[] = "  logic [";
    const struct weft_device_image *image = recovery->image;
    const char *net = strstr(line, mark);
    if (!net || !recovery->instances || recovery->instances > image->slot_count)
        return;
    struct weft_slot_kernel *kernel = &image->kernels[image->slots[recovery->instances - 1].kernel];
    net += strlen(mark);
    size_t length = strcspn(net, ")");
    for (const char *next = recovery->text; (next = strstr(next, declaration));) {
        char *end = NULL;
        unsigned long top = strtoul(next += strlen(declaration), &end, 10);
        const char *name = end + strspn(end, ":0] ");
        if (!strncmp(name, net, length) && name[length] == ';' && top < kernel->address_bits)
            kernel->address_bits = top + 1;
    }
}
/* NOLINTEND(cert-err34-c) */

static void read_line(struct recovery *recovery, char *line) {
    struct weft_slot_kernel *kernel = NULL;
    /* An instance opens with its module's name, which may be escaped, and then its own. */
    char *module = line + strspn(line, " \\");
    if (!strncmp(module + strcspn(module, " "), " slot", strlen(" slot")) && line[strlen(line) - 1] == '(') {
        if ((kernel = next_kernel(recovery, &recovery->instances)))
            kernel->module = strsep(&module, " ");
    } else if (strstr(line, ".Protocol(Protocol")) {
        if ((kernel = next_kernel(recovery, &recovery->engines)))
            kernel->protocol = strstr(line, "ProtocolChain")  ? WEFT_CONTROL_CHAIN
                               : strstr(line, "ProtocolNone") ? WEFT_CONTROL_NONE
                                                              : WEFT_CONTROL_HANDSHAKE;
    } else {
        read_stream_line(recovery, line);
        read_address_line(recovery, line);
    }
}

static size_t count_streams(const char *text) {
    size_t count = 0;
    for (; (text = strstr(text, ".receiver_status_o(")); text++)
        count++;
    return count;
}

bool weft_device_image_migrate_version1(struct weft_reader *in, struct weft_device_image *image) {
    in->failed |= image->file_count < 2;
    if (in->failed)
        return true;
    const struct weft_device_image_file *region = &image->files[--image->file_count], *rtl = region - 1;
    char *text = image->migrated_text = strndup(region->data, region->bytes);
    image->streams = text ? calloc(count_streams(text) + 1, sizeof *image->streams) : NULL;
    if (!image->streams)
        return false;
    struct recovery recovery = {.image = image, .text = region->data};
    for (uint32_t i = 0; i < image->binary->kernel_count; i++)
        image->kernels[i].address_bits = WEFT_DEVICE_IMAGE_ADDRESS_BITS;
    while (text)
        read_line(&recovery, strsep(&text, "\n"));
    in->failed |= recovery.instances != image->slot_count || recovery.engines != image->slot_count;
    for (uint32_t i = 0; !in->failed && i < image->binary->kernel_count; i++)
        image->kernels[i].is_pipeline = weft_is_pipeline_module(rtl->data, image->kernels[i].module);
    return true;
}
