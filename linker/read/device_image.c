/* Describes an image's design as its first link was told it, so that the later steps can be taken again. */
#include "linker/read/read.h"

static const char *end_name(struct linker *linker, const struct weft_device_image *image,
                            struct weft_device_image_end end) {
    const struct weft_device_image_slot *slot = &image->slots[end.slot];
    const char *port = image->kernels[slot->kernel].port_names[end.port];
    return link_format(linker, "%s.%.*s", slot->name, (int)strcspn(port, " "), port);
}

void link_read_device_image(struct linker *linker, struct link_design *design,
                            const struct weft_device_image *image) {
    for (uint32_t i = 0; i < image->binary->kernel_count; i++) {
        struct link_kernel *kernel = link_add_kernel(linker, design, "the image");
        kernel->name = image->binary->kernels[i].name;
        kernel->module = image->kernels[i].module;
        kernel->protocol = image->kernels[i].protocol;
    }
    link_check_names(linker, design);
    for (const struct weft_device_image_slot *slot = image->slots; slot < image->slots + image->slot_count;
         slot++)
        *LINK_APPEND(linker, design->settings) =
            link_format(linker, "nk=%s:1:%s", design->kernels.items[slot->kernel].name, slot->name);
    for (uint32_t i = 0; i < image->stream_count; i++) {
        const struct weft_device_image_stream *stream = &image->streams[i];
        *LINK_APPEND(linker, design->settings) =
            link_format(linker, "stream_connect=%s:%s:%u", end_name(linker, image, stream->sender),
                        end_name(linker, image, stream->receiver), stream->depth);
    }
    struct link_wiring *wiring = &design->wiring;
    wiring->has_one_channel = image->has_one_channel;
    for (uint32_t i = 0; i < image->bank_count; i++)
        *LINK_APPEND(linker, wiring->banks) = image->banks[i];
    for (uint32_t i = 0; i < image->clock_count; i++)
        *LINK_APPEND(linker, wiring->clocks) = image->clocks[i];
    for (uint32_t slot = 0; slot < image->slot_count; slot++) {
        /* The RTL of a damaged image may have more ports than it lists. */
        const uint32_t *banks = image->slots[slot].port_banks;
        wiring->port_banks[slot] = link_allocate(linker, WEFT_DEVICE_IMAGE_MOST_PORTS * sizeof *banks);
        if (banks)
            memcpy(wiring->port_banks[slot], banks,
                   image->kernels[image->slots[slot].kernel].port_count * sizeof *banks);
    }
    design->is_relinked = true;
}
