/* Unpacks an .xo: a zip archive that holds a kernel.xml and a packaged IP. */
#include "linker/design.h"
#include "linker/xml.h"

#include <string.h>
#include <zip.h>

static void release_archive(void *archive) {
    zip_discard(archive);
}

static zip_t *open_archive(struct link_job *job, const char *path) {
    link_require_file(job, path, WEFT_MOST_FILE_MB);
    zip_t *archive = zip_open(path, ZIP_RDONLY, NULL);
    if (!archive)
        link_fail(job, "%s is not a zip archive, as an .xo is, or it is damaged", path);
    link_keep(job, archive, release_archive);
    if (zip_get_num_entries(archive, 0) > LINK_MOST_FILES)
        link_fail(job, "%s holds more than the limit of %d files", path, LINK_MOST_FILES);
    return archive;
}

/* Windows' archivers may write backslashes. */
static const char *with_slashes(struct link_job *job, const char *name) {
    char *path = link_format(job, "%s", name);
    for (char *next = path; (next = strchr(next, '\\'));)
        *next = '/';
    return path;
}

/* macOS adds a ._NAME for each file. */
static bool is_wanted(const char *name) {
    if (!strncmp(basename(name), "._", strlen("._")))
        return false;
    return link_has_extension(name, LINK_SOURCE_EXTENSIONS) || !strcmp(basename(name), "kernel.xml") ||
           !strcmp(basename(name), "component.xml");
}

static void unpack(struct link_job *job, zip_t *archive, const zip_stat_t *entry, const char *target,
                   const char *shown) {
    void *data = link_allocate(job, entry->size + 1);
    zip_file_t *file = zip_fopen_index(archive, entry->index, 0);
    /* The checksum is tested by the read that finds the end. */
    bool whole = file && zip_fread(file, data, entry->size) == (zip_int64_t)entry->size &&
                 !zip_fread(file, (char *)data + entry->size, 1);
    if (file)
        zip_fclose(file);
    if (!whole)
        link_fail(job, "%s is damaged or encrypted", shown);
    link_write(job, target, data, entry->size);
}

/* Returns the paths of the files that it made. */
static link_words unpack_all(struct link_job *job, struct link_design *design, const char *path) {
    zip_t *archive = open_archive(job, path);
    const char *folder = link_format(job, "%.200s#%zu", basename(path), design->kernels.count + 1);
    link_words files = {0};
    zip_uint64_t room = (zip_uint64_t)WEFT_MOST_FILE_MB << 20;
    zip_stat_t entry;
    for (zip_uint64_t index = 0; !zip_stat_index(archive, index, 0, &entry); index++) {
        entry.name = with_slashes(job, entry.name);
        const char *shown = link_format(job, "%s in %s", entry.name, path);
        if (link_has_extension(entry.name, LINK_VHDL_EXTENSIONS " " LINK_VENDOR_EXTENSIONS))
            *LINK_APPEND(job, design->unusable) = shown;
        if (!is_wanted(entry.name))
            continue;
        if (strstr(link_format(job, "/%s", entry.name), "/../"))
            link_fail(job, "%s has a path that leaves the archive", shown);
        if (entry.size > room)
            link_fail(job, "%s unpacks to more than the limit of %d MB", path, WEFT_MOST_FILE_MB);
        room -= entry.size;
        const char *target = link_format(job, "%s/%s/%s", job->folder, folder, entry.name);
        unpack(job, archive, &entry, target, shown);
        *LINK_APPEND(job, files) = target;
    }
    return files;
}

/* From component.xml: the files for synthesis, which test benches are not, and the top module. */
struct component {
    link_words files;
    const char *module;
};

static const char *content_of(struct link_job *job, const xmlNode *node) {
    return link_trim(job, link_xml_content(node));
}

static struct component read_component(struct link_job *job, const char *path, const char *shown) {
    const xmlNode *root = link_xml_read_user_file(job, path, shown);
    struct component component = {{0}, NULL};
    link_nodes models = link_xml_find(job, root, "modelName"), sets = link_xml_find(job, root, "fileSet");
    if (models.count)
        component.module = content_of(job, models.items[0]);
    LINK_EACH(set, sets) {
        link_nodes names = link_xml_find(job, *set, "name");
        if (!names.count || !strstr(link_xml_content(names.items[0]), "synthesis"))
            continue;
        LINK_EACH(name, names)
            *LINK_APPEND(job, component.files) = link_format(job, "%s%s", link_folder_of(job, path),
                                                             with_slashes(job, content_of(job, *name)));
    }
    return component;
}

static bool is_for_synthesis(const struct component *component, const char *path) {
    return !component->files.count || !link_has_extension(path, ".v .sv") ||
           link_contains(component->files, path);
}

void link_read_archive(struct link_job *job, struct link_design *design, const char *path) {
    link_words files = unpack_all(job, design, path);
    struct component component = {{0}, NULL};
    const char *description = NULL;
    LINK_EACH(file, files) {
        if (!description && !strcmp(basename(*file), "kernel.xml"))
            description = *file;
        if (!component.module && !strcmp(basename(*file), "component.xml"))
            component = read_component(job, *file, link_format(job, "component.xml in %s", path));
    }
    if (!description)
        link_fail(job, "%s holds no kernel.xml; link its sources, and describe them with --kernel", path);
    size_t first = design->kernels.count;
    link_read_description(job, design, description, link_format(job, "kernel.xml in %s", path));
    if (component.module && design->kernels.count == first + 1)
        design->kernels.items[first].module = component.module;
    LINK_EACH(file, files)
        if (is_for_synthesis(&component, *file))
            link_add_source(job, design, *file);
}
