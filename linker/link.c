/* The linker's steps, in order. */
#include "linker/design/design.h"

#include <string.h>

static uint32_t short_digest(const void *data, size_t bytes) {
    uint32_t word = 0;
    memcpy(&word, weft_digest_of(data, bytes).bytes, sizeof word);
    return word;
}

/* Adds up a digest of each source, less the blank lines and those that name files. So a design has the same
   id wherever it was linked, and in whatever order its files were given. */
static uint32_t fingerprint(struct link_job *job, const struct link_circuit *circuit) {
    uint32_t sum = 0;
    struct weft_writer *source = link_buffer(job);
    for (const char *line = link_text(job, circuit->rtl); *line;) {
        size_t length = strcspn(line, "\n");
        if (strncmp(line, "`line ", strlen("`line ")) != 0) {
            weft_put_raw(source, line, strspn(line, " \t\r") < length ? length : 0);
        } else if (memmem(line, length, "\"" LINK_SOURCE_LIST "\"", strlen(LINK_SOURCE_LIST) + 2)) {
            sum += short_digest(source->data, source->bytes);
            source->bytes = 0;
        }
        line += length + (line[length] != '\0');
    }
    link_text(job, source);
    LINK_EACH(file, circuit->data)
        sum += short_digest(file->data, file->bytes) * (short_digest(file->name, strlen(file->name)) | 1);
    return sum + short_digest(source->data, source->bytes);
}

static void announce(const struct link_job *job, const char *activity) {
    if (job->request->on_step)
        job->request->on_step(activity);
}

static void complete(struct link_job *job, struct weft_device_image *image, const struct weft_writer *region,
                     struct weft_writer *out) {
    announce(job, "compiling the simulation model");
    link_build_model(job, image, region);
    weft_device_image_serialize(image, out);
    link_text(job, out);
    if (out->bytes > (size_t)WEFT_MOST_FILE_MB << 20)
        link_fail(job, "the image is larger than the limit of %d MB", WEFT_MOST_FILE_MB);
}

static void wire_up(struct link_job *job, struct link_design *design) {
    announce(job, "finding the kernels' ports");
    link_find_pins(job, design);
    LINK_EACH(kernel, design->kernels)
        link_find_ports(job, kernel);
    link_connect(job, design);
}

static void link_sources(struct link_job *job, struct weft_writer *out) {
    struct link_design design = {0};
    struct weft_device_image image = {0};
    announce(job, "reading the sources");
    link_read_inputs(job, &design);
    link_select_sources(job, &design);
    wire_up(job, &design);
    const char *texts[WEFT_LIMIT_SLOTS];
    for (size_t i = 0; i < design.kernels.count; i++)
        texts[i] = design.kernels.items[i].rtl;
    struct link_circuit circuit = link_merge(job, &design, texts);
    design.fingerprint = fingerprint(job, &circuit);

    link_lay_out(job, &design, &image);
    for (size_t i = 0; i < design.kernels.count; i++)
        image.kernels[i].module = circuit.modules[i];
    const struct weft_writer *region = link_write_region(job, &design, &circuit, &image);
    link_files files = circuit.data;
    *LINK_APPEND(job, files) =
        (struct weft_device_image_file){LINK_KERNELS_FILE, false, circuit.rtl->data, circuit.rtl->bytes};
    image.files = files.items;
    image.file_count = files.count;
    link_outputs card =
        job->request->card_folder ? link_prepare_card(job, &design, &image) : (link_outputs){0};
    complete(job, &image, region, out);
    link_write_card(job, card);
}

static void release_image(void *image) {
    weft_device_image_free(image);
}

/* The image keeps its id and all that the runtime reads, and gets this Weft's region. */
static void link_again(struct link_job *job, const char *path, struct weft_writer *out) {
    const struct weft_link_request *request = job->request;
    if (request->input_count > 1 || request->include_count || request->define_count ||
        request->setting_count || request->kernel_count || request->card_folder)
        link_fail(job,
                  "%s is an image, which can only be linked again by itself, with --quick or --traced; for "
                  "anything else, link its sources",
                  path);
    const char *problem = NULL;
    const struct weft_writer *file = link_read(job, path);
    struct weft_device_image *image = weft_device_image_parse(file->data, file->bytes, &problem);
    if (problem)
        link_fail(job, "%s: %s", path, problem);
    link_keep(job, image, release_image);
    struct link_design design = {0};
    struct link_circuit circuit = link_recover_design(job, &design, image);
    wire_up(job, &design);
    complete(job, image, link_write_region(job, &design, &circuit, image), out);
}

static void link_inputs(struct link_job *job, void *out) {
    const struct weft_link_request *request = job->request;
    link_open_workspace(job);
    for (size_t i = 0; i < request->input_count; i++) {
        if (request->traced || weft_is_device_image_file(request->inputs[i])) {
            link_again(job, request->inputs[i], out);
            return;
        }
    }
    link_sources(job, out);
}

bool weft_link(const struct weft_link_request *request, struct weft_writer *image, struct weft_writer *log) {
    struct link_job job = {.request = request, .log = log};
    return link_run_job(&job, link_inputs, image);
}
