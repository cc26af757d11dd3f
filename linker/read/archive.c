/* Unpacks an .xo: a zip archive that holds a kernel.xml and a packaged IP for each of its kernels. */
#include "linker/read/lists.h"
#include "linker/read/read.h"

#include <sys/param.h>
#include <zip.h>

static void release_archive(void *archive) {
    zip_discard(archive);
}

static zip_t *open_archive(struct linker *linker, const char *path) {
    const struct weft_writer *file = link_read(linker, path);
    zip_source_t *source = zip_source_buffer_create(file->data, file->bytes, false, NULL);
    zip_t *archive = source && file->bytes ? zip_open_from_source(source, ZIP_RDONLY, NULL) : NULL;
    if (!archive) {
        zip_source_free(source);
        link_fail(linker, "%s is not a zip archive, as an .xo is, or it is damaged", path);
    }
    link_defer(linker, archive, release_archive);
    if (zip_get_num_entries(archive, 0) > LINK_MOST_FILES)
        link_fail(linker, "%s holds more than the limit of %d files", path, LINK_MOST_FILES);
    return archive;
}

static bool is_description(const char *name) {
    return !strcmp(basename(name), "kernel.xml") || !strcmp(basename(name), "component.xml") ||
           !strcmp(name, "xo.xml");
}

struct unpacking {
    struct linker *linker;
    zip_t *archive;
    const char *path, *folder;
    zip_uint64_t room;
    WEFT_VECTOR(zip_stat_t) entries;
};

static const char *extract(struct unpacking *unpacking, const zip_stat_t *entry) {
    struct linker *linker = unpacking->linker;
    const char *shown = link_format(linker, "%s in %s", entry->name, unpacking->path);
    if (strstr(link_format(linker, "/%s", entry->name), "/../"))
        link_fail(linker, "%s has a path that leaves the archive", shown);
    if (entry->size > unpacking->room)
        link_fail(linker, "%s unpacks to more than the limit of %d MB", unpacking->path, WEFT_MOST_FILE_MB);
    unpacking->room -= entry->size;
    char *data = link_allocate(linker, entry->size + 1);
    zip_file_t *file = zip_fopen_index(unpacking->archive, entry->index, 0);
    /* The checksum is tested by the read that finds the end. */
    bool whole = file && zip_fread(file, data, entry->size) == (zip_int64_t)entry->size &&
                 !zip_fread(file, data + entry->size, 1);
    if (file)
        zip_fclose(file);
    if (!whole)
        link_fail(linker, "%s is damaged or encrypted", shown);
    const char *target = link_format(linker, "%s/%s", unpacking->folder, entry->name);
    link_write(linker, target, data, entry->size);
    return target;
}

static void list_entries(struct unpacking *unpacking, struct link_design *design) {
    struct linker *linker = unpacking->linker;
    zip_stat_t entry;
    for (zip_uint64_t index = 0; !zip_stat_index(unpacking->archive, index, 0, &entry); index++) {
        const char *name = link_with_slashes(linker, entry.name);
        entry.name = strstr(name, "..") ? name : link_normalize(linker, name + strspn(name, "/"));
        if (link_has_extension(name, LINK_VENDOR_EXTENSIONS))
            *LINK_APPEND(linker, design->unusable) = link_format(linker, "%s in %s", name, unpacking->path);
        /* macOS adds a ._NAME for each file. */
        else if (*basename(name) && !link_starts_with(basename(name), "._"))
            *LINK_APPEND(linker, unpacking->entries) = entry;
    }
}

/* Sources that no component lists are left out, unless none lists any. Other files can still be found. */
static void take_sources(struct unpacking *unpacking, struct link_design *design,
                         link_components components) {
    struct linker *linker = unpacking->linker;
    struct link_table listed = {0}, excluded = {0}, present = {0};
    WEFT_EACH(component, components) {
        WEFT_EACH(file, component->files)
            link_set_add(linker, &listed, link_name_of(file->name));
        WEFT_EACH(name, component->simulation_files)
            link_set_add(linker, &excluded, link_name_of(*name));
    }
    WEFT_EACH(entry, unpacking->entries) {
        struct link_name name = link_name_of(entry->name);
        enum link_input_kind kind = link_kind_by_extension(entry->name);
        bool is_listed = link_lookup(&listed, name);
        bool is_core =
            link_has_extension(entry->name, ".xci") || link_ends_with(entry->name, link_name_of("_ip.tcl"));
        if (is_description(entry->name) ||
            (!is_listed && !is_core &&
             (link_lookup(&excluded, name) ||
              !link_has_extension(entry->name, LINK_SOURCE_EXTENSIONS " " LINK_VHDL_EXTENSIONS))))
            continue;
        const char *target = extract(unpacking, entry);
        link_insert(linker, &present, name, target);
        if (!listed.count && link_has_extension(target, LINK_VHDL_EXTENSIONS))
            link_add_vhdl(linker, design, target, NULL);
        else if (!listed.count || is_core)
            link_add_input(linker, design, target, kind == LINK_HEADER ? LINK_INCLUDE : kind);
        else if (!is_listed && kind != LINK_SOURCE)
            link_add_folder(linker, design, target);
    }
    WEFT_EACH(component, components) {
        WEFT_EACH(file, component->files) {
            const char *target = link_lookup(&present, link_name_of(file->name));
            if (target)
                link_take_component_file(linker, design, component, file, target);
        }
    }
}

/* Each kernel has a kernel.xml. An IP may carry a copy of one, and a sub-core its own, deeper down. */
static void read_descriptions(const struct unpacking *unpacking, struct link_design *design,
                              link_strings files) {
    struct linker *linker = unpacking->linker;
    struct link_table seen = {0};
    size_t least_depth = SIZE_MAX;
    WEFT_EACH(file, files)
        least_depth = MIN(least_depth, link_split(linker, *file, "/").count);
    WEFT_EACH(file, files) {
        const struct weft_writer *contents = link_read(linker, *file);
        if (link_split(linker, *file, "/").count == least_depth &&
            link_set_add(linker, &seen, (struct link_name){(const char *)contents->data, contents->bytes}))
            link_read_kernel_xml(
                linker, design, *file,
                link_format(linker, "%s in %s", *file + strlen(unpacking->folder) + 1, unpacking->path));
    }
}

/* The folder of the kernel's IP, as the archive's index gives it; or NULL. */
static const char *indexed_folder(struct linker *linker, const xmlNode *index,
                                  const struct link_kernel *kernel) {
    link_nodes nodes = index ? link_xml_find(linker, index, "Kernel") : (link_nodes){0};
    WEFT_EACH(node, nodes) {
        const char *name = link_xml_attribute(*node, "Name"), *folder = link_xml_attribute(*node, "IP");
        if (name && folder && !strcmp(name, kernel->name))
            return link_normalize(linker, link_with_slashes(linker, folder));
    }
    return NULL;
}

void link_read_archive(struct linker *linker, struct link_design *design, const char *path) {
    size_t first = design->kernels.count;
    struct unpacking unpacking = {
        .linker = linker,
        .archive = open_archive(linker, path),
        .path = path,
        .folder = link_format(linker, "%s/%.200s#%zu", linker->scratch.path, basename(path), first + 1),
        .room = (zip_uint64_t)WEFT_MOST_FILE_MB << 20};
    struct link_archive archive = {unpacking.folder, link_locate(linker, design->archives, path).path};
    *LINK_APPEND(linker, design->archives) = archive;
    list_entries(&unpacking, design);
    link_components components = {0};
    link_strings descriptions = {0};
    const xmlNode *index = NULL;
    WEFT_EACH(entry, unpacking.entries) {
        if (!is_description(entry->name))
            continue;
        const char *file = extract(&unpacking, entry),
                   *shown = link_format(linker, "%s in %s", entry->name, path);
        if (!strcmp(entry->name, "xo.xml"))
            index = link_xml_read_user_file(linker, file, shown);
        else if (!strcmp(basename(file), "component.xml"))
            *LINK_APPEND(linker, components) = link_read_component(linker, file, entry->name, shown);
        else
            *LINK_APPEND(linker, descriptions) = file;
    }
    take_sources(&unpacking, design, components);
    if (!descriptions.count)
        link_fail(linker, "%s holds no kernel.xml; link its sources, and describe them with --kernel", path);
    read_descriptions(&unpacking, design, descriptions);
    for (struct link_kernel *kernel = design->kernels.items + first;
         kernel < design->kernels.items + design->kernels.count; kernel++)
        link_apply_component(linker, kernel, components, indexed_folder(linker, index, kernel),
                             design->kernels.count == first + 1);
}
