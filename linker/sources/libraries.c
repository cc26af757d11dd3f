/* A simulator's -y and -v: folders and files that are read only for the modules that no source defines. */
#include "linker/sources/sources.h"

#include <unistd.h>

struct library_search {
    struct linker *linker;
    struct link_design *design;
    struct link_table settled; /* modules that are defined, or were sought */
};

static void note_modules(struct library_search *search, const struct link_source *source) {
    WEFT_EACH(name, source->outline.modules)
        link_set_add(search->linker, &search->settled, *name);
}

static const char *find_in_files(const struct library_search *search, struct link_name module) {
    WEFT_EACH(path, search->design->extras.library_files)
        WEFT_EACH(name, link_load_source(search->linker, search->design, *path)->outline.modules)
            if (link_same_names(*name, module))
                return *path;
    return NULL;
}

static const char *find_in_folders(const struct library_search *search, struct link_name module) {
    const struct link_extras *extras = &search->design->extras;
    WEFT_EACH(folder, extras->library_folders) {
        WEFT_EACH(extension, extras->library_extensions) {
            const char *path =
                link_format(search->linker, "%s/%.*s%s", *folder, LINK_SHOW(module), *extension);
            if (!access(path, F_OK))
                return path;
        }
    }
    return NULL;
}

static void seek(struct library_search *search, struct link_name module) {
    struct link_design *design = search->design;
    if (!link_set_add(search->linker, &search->settled, module))
        return;
    const char *path = find_in_files(search, module);
    size_t count = design->inputs.count;
    if (path || (path = find_in_folders(search, module)))
        link_add_input(search->linker, design, path, LINK_SOURCE);
    if (design->inputs.count == count)
        return;
    const struct link_source *source = design->inputs.items[count].source =
        link_load_source(search->linker, design, path);
    link_set_add(search->linker, &design->extras.library_sources, link_name_of(source->shown));
    note_modules(search, source);
}

void link_search_libraries(struct linker *linker, struct link_design *design) {
    struct library_search search = {linker, design, {0}};
    struct link_extras *extras = &design->extras;
    if (!extras->library_files.count && !extras->library_folders.count)
        return;
    link_add_strings(linker, &extras->library_extensions, ".v", ".sv", NULL);
    WEFT_EACH(input, design->inputs)
        if (input->source)
            note_modules(&search, input->source);
    WEFT_EACH(kernel, design->kernels)
        seek(&search, link_name_of(kernel->module));
    for (size_t i = 0; i < design->inputs.count; i++) {
        const struct link_source *source = design->inputs.items[i].source;
        link_sources closure =
            source ? link_with_headers(linker, design, design->kernels.items, source) : (link_sources){0};
        WEFT_EACH(member, closure) {
            WEFT_EACH(name, (*member)->outline.packages)
                seek(&search, *name);
            WEFT_EACH(name, (*member)->outline.instances)
                seek(&search, *name);
        }
    }
}
