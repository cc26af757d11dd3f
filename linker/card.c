/* Writes the sources for a card's build. A failure leaves those of an earlier link as they were. */
#include "linker/design.h"
#include "runtime/support/files.h"
#include "runtime/support/folders.h"

#include <errno.h>
#include <string.h>

typedef LINK_LIST(struct weft_file) file_list;

static void add(struct link_job *job, file_list *files, const char *name, const void *data, size_t bytes) {
    const char *path = link_format(job, "%s/%s", job->request->card_folder, name);
    LINK_EACH(other, *files)
        if (!strcmp(other->path, path))
            link_fail(job, "--card writes a %s of its own; give the data file another name", name);
    *LINK_APPEND(job, *files) = (struct weft_file){path, data, bytes};
}

void link_write_card_sources(struct link_job *job, const struct link_design *design,
                             const struct weft_writer *region) {
    static const char list[] = "weft_region_parts.sv\n" LINK_KERNELS_FILE "\n" LINK_REGION_FILE "\n";
    const struct weft_writer *parts = link_read(job, link_kit_path(job, "weft_region_parts.sv"));
    const struct weft_writer *kernels = link_preprocess(job, design, true);
    file_list files = {0};
    add(job, &files, "weft_region_parts.sv", parts->data, parts->bytes);
    add(job, &files, LINK_KERNELS_FILE, kernels->data, kernels->bytes);
    add(job, &files, LINK_REGION_FILE, region->data, region->bytes);
    add(job, &files, "sources.txt", list, strlen(list));
    LINK_EACH(file, design->files)
        if (file->is_data)
            add(job, &files, file->name, file->data, file->bytes);
    weft_make_parents(link_format(job, "%s/", job->request->card_folder));
    const char *failed = weft_replace_files(files.items, files.count);
    if (failed)
        link_fail(job, "cannot write %s: %s", failed, strerror(errno));
}
