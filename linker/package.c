/* Packages a kernel as Vivado does: runs a script, or makes an .xo archive of a component. */
#include "linker/package.h"

#include "linker/pack.h"
#include "linker/read/ip_xact.h"
#include "linker/read/read.h"

#include <sys/param.h>

struct packing {
    const struct weft_package_request *request;
    struct weft_writer *archive, *description;
};

/* A component's files may lie above it, so it goes deep enough into the archive for them all to fit. */
static const char *place_of(struct linker *linker, const char *path, const char *kernel) {
    struct link_component bare = link_read_component(linker, path, "component.xml", path);
    const char *place = link_format(linker, "ip_repo/%s/", kernel);
    size_t depth = 0;
    WEFT_EACH(file, bare.files)
        for (; link_starts_with(file->name + MIN(3 * depth, strlen(file->name)), "../"); depth++)
            place = link_format(linker, "%sip/", place);
    return link_format(linker, "%scomponent.xml", place);
}

static struct weft_file entry_of(const char *name, const struct weft_writer *contents) {
    return (struct weft_file){name, contents->data, contents->bytes};
}

static void write_archive(struct linker *linker, const struct packing *packing, const char *kernel,
                          const struct link_component *on_disk, const char *path) {
    const char *place = place_of(linker, path, kernel);
    struct link_component packed = link_read_component(linker, path, place, path);
    assert(packed.files.count == on_disk->files.count);
    WEFT_VECTOR(struct weft_file) entries = {0};
    *LINK_APPEND(linker, entries) =
        entry_of(link_format(linker, "%s/kernel.xml", kernel), packing->description);
    *LINK_APPEND(linker, entries) = entry_of(place, link_read(linker, path));
    for (size_t i = 0; i < packed.files.count; i++)
        *LINK_APPEND(linker, entries) =
            entry_of(packed.files.items[i].name, link_read(linker, on_disk->files.items[i].name));
    if (!weft_pack(entries.items, entries.count, packing->archive))
        link_fail(linker, "cannot pack the files of %s", path);
}

static void pack(struct linker *linker, void *context) {
    const struct packing *packing = context;
    const struct weft_package_request *request = packing->request;
    link_open_workspace(linker);
    const char *path = link_component_path(linker, request->component);
    struct link_component component = link_read_loose_component(linker, path);
    const char *kernel = request->kernel ? request->kernel : link_kernel_name_of(linker, &component);
    if (!link_is_kernel_name(kernel))
        link_fail(linker, "the name of kernel \"%.100s\" is not a plain identifier", kernel);
    const char *description = request->kernel_xml;
    if (!description)
        description = link_write_text(linker, "kernel.xml",
                                      link_describe_component(linker, &component, kernel, request->protocol));
    /* A fault in the description is best named now. */
    struct link_design design = {0};
    link_read_kernel_xml(linker, &design, description, request->kernel_xml ? description : path);
    if (request->protocol &&
        design.kernels.items[0].protocol != link_protocol_named(linker, request->protocol, path))
        link_warn(linker, "%s gives another control protocol than %s, and counts", description,
                  request->protocol);
    const struct weft_writer *text = link_read(linker, description);
    weft_put_raw(packing->description, text->data, text->bytes);
    link_text(linker, packing->description);
    write_archive(linker, packing, kernel, &component, path);
}

bool weft_package_component(const struct weft_package_request *request, struct weft_writer *archive,
                            struct weft_writer *description, struct weft_writer *log) {
    struct linker linker = {.request = &(struct weft_link_request){0}, .log = log};
    return link_run(&linker, pack, &(struct packing){request, archive, description});
}

static void run_script(struct linker *linker, void *context) {
    (void)context;
    link_open_workspace(linker);
    link_run_script(linker, linker->request->inputs[0], true);
}

bool weft_package_by_script(const char *script, const char **arguments, size_t count,
                            struct weft_writer *log) {
    struct weft_link_request request = {
        .inputs = &script, .input_count = 1, .script_arguments = arguments, .script_argument_count = count};
    struct linker linker = {.request = &request, .log = log};
    return link_run(&linker, run_script, NULL);
}
