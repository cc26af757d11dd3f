/* Describes an image's design as its first link was told it, so that the later steps can be taken again. */
#include "linker/design/design.h"

#include <string.h>

static const char *end_name(struct link_job *job, const struct weft_device_image *image,
                            struct weft_device_image_end end) {
    const struct weft_device_image_slot *slot = &image->slots[end.slot];
    return link_format(job, "%s.%s", slot->name, image->kernels[slot->kernel].port_names[end.port]);
}

/* A name in the stored RTL may have become one of the kit's since, so the RTL is merged afresh. */
static struct link_circuit recover_circuit(struct link_job *job, struct link_design *design,
                                           struct weft_device_image *image) {
    struct weft_device_image_file *rtl = NULL;
    for (uint32_t i = 0; i < image->file_count; i++)
        rtl = image->files[i].is_data ? rtl : &image->files[i];
    const char *texts[WEFT_LIMIT_SLOTS];
    for (size_t i = 0; i < design->kernels.count; i++)
        texts[i] = rtl ? rtl->data : "";
    struct link_circuit circuit = link_merge(job, design, texts);
    if (rtl)
        *rtl =
            (struct weft_device_image_file){LINK_KERNELS_FILE, false, circuit.rtl->data, circuit.rtl->bytes};
    for (size_t i = 0; i < design->kernels.count; i++) {
        image->kernels[i].module = design->kernels.items[i].module = circuit.modules[i];
        design->kernels.items[i].rtl = link_text(job, circuit.rtl);
    }
    return circuit;
}

struct link_circuit link_recover_design(struct link_job *job, struct link_design *design,
                                        struct weft_device_image *image) {
    for (uint32_t i = 0; i < image->binary->kernel_count; i++) {
        struct link_kernel *kernel = link_add_kernel(job, design, "the image");
        kernel->name = image->binary->kernels[i].name;
        kernel->module = image->kernels[i].module;
        kernel->protocol = image->kernels[i].protocol;
    }
    link_check_names(job, design);
    for (const struct weft_device_image_slot *slot = image->slots; slot < image->slots + image->slot_count;
         slot++)
        *LINK_APPEND(job, design->settings) =
            link_format(job, "nk=%s:1:%s", design->kernels.items[slot->kernel].name, slot->name);
    for (uint32_t i = 0; i < image->stream_count; i++) {
        const struct weft_device_image_stream *stream = &image->streams[i];
        *LINK_APPEND(job, design->settings) =
            link_format(job, "stream_connect=%s:%s:%u", end_name(job, image, stream->sender),
                        end_name(job, image, stream->receiver), stream->depth);
    }
    design->is_stored = true;
    return recover_circuit(job, design, image);
}
