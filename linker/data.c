/* Gathers the files that the RTL reads as it runs. An image knows them by their names alone. */
#include "linker/design.h"
#include "runtime/support/text.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* $readmemh takes neither a byte-order mark nor UTF-16. A .dat or .txt file may be for $fread, whose bytes
   must stay as they are. */
static struct weft_image_file read_data(struct link_job *job, const char *path) {
    const struct weft_writer *contents = link_read(job, path);
    bool is_text = link_has_extension(path, ".mem .hex .mif") ||
                   (link_has_extension(path, ".txt") && weft_shows_encoding(contents->data, contents->bytes));
    char *text = is_text ? weft_decode_text(contents->data, contents->bytes) : NULL;
    if (text)
        return (struct weft_image_file){basename(path), true, link_keep(job, text, free), strlen(text)};
    return (struct weft_image_file){basename(path), true, contents->data, contents->bytes};
}

static void add_data(struct link_job *job, struct link_design *design, const char *path) {
    struct weft_image_file file = read_data(job, path);
    LINK_EACH(other, design->files) {
        if (strcmp(other->name, file.name) != 0)
            continue;
        bool differs = other->bytes != file.bytes || memcmp(other->data, file.data, file.bytes) != 0;
        if (differs && strstr(link_text(job, design->rtl), file.name))
            link_warn(job, "%s differs from an earlier file of that name; the first is used",
                      link_shown_path(job, path));
        return;
    }
    size_t bytes = file.bytes;
    LINK_EACH(other, design->files)
        bytes += other->bytes;
    if (bytes > (size_t)WEFT_MOST_FILE_MB << 20)
        link_fail(job, "with %s, the image is larger than the limit of %d MB", link_shown_path(job, path),
                  WEFT_MOST_FILE_MB);
    *LINK_APPEND(job, design->files) = file;
}

/* Whether the name is followed by a mode for writing, as in $fopen("log.txt", "w"). */
static bool is_written(const char *text, const char *name) {
    for (const char *found = text; (found = strstr(found, name)); found++) {
        const char *mode = found + strlen(name);
        mode += strspn(mode, "\", \t");
        if ((mode[0] == 'w' || mode[0] == 'a') && mode[-1] == '"')
            return true;
    }
    return false;
}

static void look_for_data(struct link_job *job, struct link_design *design, const char *name) {
    LINK_EACH(folder, design->includes) {
        const char *path = link_format(job, "%s/%s", *folder, name);
        if (!access(path, R_OK)) {
            add_data(job, design, path);
            return;
        }
    }
    if (!access(name, R_OK))
        add_data(job, design, name);
}

void link_gather_data(struct link_job *job, struct link_design *design) {
    LINK_EACH(path, design->data_files)
        add_data(job, design, *path);
    const char *text = link_text(job, design->rtl);
    link_words named = {0};
    for (const char *quote = text; (quote = strchr(quote, '"')); quote++) {
        int length = (int)strcspn(quote + 1, "\"\n");
        const char *name = memchr(quote, '.', length) ? link_format(job, "%.*s", length, quote + 1) : "";
        if (link_has_extension(name, LINK_DATA_EXTENSIONS) && !link_contains(named, name))
            *LINK_APPEND(job, named) = name;
    }
    LINK_EACH(name, named)
        if (!is_written(text, *name))
            look_for_data(job, design, *name);
}
