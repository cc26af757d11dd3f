/* The steps of a link, in order: from sources, or again from an image. */
#include "linker/link.h"

#include "base/files.h"
#include "linker/core/core.h"
#include "linker/elaborate/elaborate.h"
#include "linker/read/read.h"
#include "linker/sources/sources.h"
#include "linker/write/model_extras.h"

static void complete(struct linker *linker, const struct weft_device_image *image, struct weft_writer *out) {
    weft_device_image_serialize(image, out);
    link_text(linker, out);
    if (out->bytes > (size_t)WEFT_MOST_FILE_MB << 20)
        link_fail(linker, "the image is larger than the limit of %d MB", WEFT_MOST_FILE_MB);
}

static void wire_up(struct linker *linker, struct link_design *design) {
    link_elaborate(linker, design);
    WEFT_EACH(kernel, design->kernels)
        link_find_ports(linker, kernel);
    link_connect(linker, design);
}

static void link_afresh(struct linker *linker, struct weft_writer *out) {
    struct link_design design = {0};
    struct weft_device_image image = {0};
    link_read_inputs(linker, &design);
    if (!linker->request->only_lints)
        link_wrap_cores(linker, &design);
    link_select_sources(linker, &design);
    if (linker->request->only_lints) {
        link_elaborate(linker, &design);
        return;
    }
    wire_up(linker, &design);
    struct link_circuit circuit = link_merge(linker, &design);
    link_lay_out(linker, &design, &circuit, &image);
    link_keep_extras(linker, &design, &circuit, &image);
    struct link_region region = link_write_region(linker, &design, &circuit, &image);
    link_outputs card =
        linker->request->card_folder ? link_prepare_card(linker, &design, &image) : (link_outputs){0};
    link_build_model(linker, &circuit, region, &image);
    complete(linker, &image, out);
    link_write_card(linker, card);
}

static void release_image(void *image) {
    weft_device_image_free(image);
}

/* A name in the image's RTL may have become one of the kit's since, so the RTL is merged afresh. */
static struct link_circuit merge_again(struct linker *linker, struct link_design *design,
                                       struct weft_device_image *image) {
    struct weft_device_image_file *rtl = NULL;
    for (uint32_t i = 0; i < image->file_count; i++)
        rtl = image->files[i].is_data ? rtl : &image->files[i];
    WEFT_EACH(kernel, design->kernels)
        kernel->rtl = rtl ? rtl->data : "";
    struct link_circuit circuit = link_merge(linker, design);
    if (rtl)
        *rtl = link_rtl_file(&circuit);
    for (size_t i = 0; i < design->kernels.count; i++) {
        image->kernels[i].module = design->kernels.items[i].module = circuit.modules[i];
        design->kernels.items[i].rtl = link_text(linker, circuit.rtl);
    }
    return circuit;
}

/* The image keeps its id and all that the runtime reads, and gets this Weft's region. */
static void link_again(struct linker *linker, const char *path, struct weft_writer *out) {
    const struct weft_link_request *request = linker->request;
    if (request->input_count > 1 || request->configuration_count || request->include_count ||
        request->define_count || request->setting_count || request->kernel_count ||
        request->script_argument_count || request->card_folder || request->parameter_count ||
        request->list_count || request->lints)
        link_fail(linker,
                  "%s is an image, which can only be linked again by itself, with --quick, --coverage or "
                  "--traced; for "
                  "anything else, link its sources",
                  path);
    const char *problem = NULL;
    const struct weft_writer *file = link_read(linker, path);
    struct weft_device_image *image = weft_device_image_parse(file->data, file->bytes, &problem);
    if (problem)
        link_fail(linker, "%s: %s", path, problem);
    link_defer(linker, image, release_image);
    for (struct weft_device_image *part = image; part; part = part->next) {
        struct link_design design = {0};
        link_read_device_image(linker, &design, part);
        struct link_circuit circuit = merge_again(linker, &design, part);
        wire_up(linker, &design);
        link_build_model(linker, &circuit, link_write_region(linker, &design, &circuit, part), part);
    }
    complete(linker, image, out);
}

static void link_inputs(struct linker *linker, void *out) {
    const struct weft_link_request *request = linker->request;
    link_open_workspace(linker);
    for (size_t i = 0; i < request->input_count; i++) {
        if (weft_file_is(request->inputs[i], weft_is_device_image)) {
            link_again(linker, request->inputs[i], out);
            return;
        }
    }
    if (request->traced)
        link_fail(linker, "--traced takes an image, and %s is none; link the sources without it first",
                  request->input_count ? request->inputs[0] : request->lists->path);
    link_afresh(linker, out);
}

bool weft_link(const struct weft_link_request *request, struct weft_writer *image, struct weft_writer *log) {
    struct linker linker = {.request = request, .log = log};
    return link_run(&linker, link_inputs, image);
}
