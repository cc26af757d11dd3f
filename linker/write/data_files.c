/* Gathers the files that the RTL reads as it runs. An image and a card's folder know a file by its last name
   alone, so files that share one get a tag in it, and the RTL's strings are rewritten to match. */
#include "base/text.h"
#include "linker/design/design.h"
#include "linker/verilog/tokens.h"

#include <stdlib.h>

/* One kernel's use of a file. */
struct use {
    const struct link_kernel *kernel;
    const char *name; /* as the RTL has it */
    const char *path;
    const struct weft_device_image_file *file;
    struct link_token literal; /* that holds the whole name; of no kind if the RTL builds the name */
    const char *stored_name;
};

struct gathering {
    struct link_job *job;
    const struct link_design *design;
    LINK_LIST(struct use) uses;
    struct link_table files; /* by path */
    size_t bytes;
};

/* $readmemh takes neither a byte-order mark nor UTF-16. A .dat or .txt file may be for $fread, whose bytes
   must stay as they are. */
static struct weft_device_image_file read_data(struct link_job *job, const char *path) {
    const struct weft_writer *contents = link_read(job, path);
    bool is_text = link_has_extension(path, ".mem .hex .mif") ||
                   (link_has_extension(path, ".txt") && weft_shows_encoding(contents->data, contents->bytes));
    char *text = is_text ? weft_decode_text(contents->data, contents->bytes) : NULL;
    if (text)
        return (struct weft_device_image_file){basename(path), true, link_keep(job, text, free),
                                               strlen(text)};
    return (struct weft_device_image_file){basename(path), true, contents->data, contents->bytes};
}

static const struct weft_device_image_file *file_at(struct gathering *gathering, const char *path) {
    struct link_job *job = gathering->job;
    struct weft_device_image_file *file = link_look_up(&gathering->files, link_name_of(path));
    if (file)
        return file;
    file = link_allocate(job, sizeof *file);
    *file = read_data(job, path);
    link_insert(job, &gathering->files, link_name_of(path), file);
    gathering->bytes += file->bytes;
    if (gathering->bytes > (size_t)WEFT_MOST_FILE_MB << 20)
        link_fail(job, "with %s, the image is larger than the limit of %d MB", link_shown_path(job, path),
                  WEFT_MOST_FILE_MB);
    return file;
}

static bool differ(const struct weft_device_image_file *a, const struct weft_device_image_file *b) {
    return a != b && (a->bytes != b->bytes || memcmp(a->data, b->data, a->bytes) != 0);
}

static _Noreturn void refuse_rivals(struct link_job *job, const struct link_kernel *kernel, const char *name,
                                    const char *first, const char *second) {
    link_fail(job, "kernel %s reads %s, which may be %s or %s, and they differ; leave one out, or rename it",
              kernel->name, name, link_shown_path(job, first), link_shown_path(job, second));
}

static bool has_source_beside(struct link_job *job, const struct link_design *design,
                              const struct link_kernel *kernel, const char *path) {
    struct link_place place = link_place_of(job, design, path);
    LINK_EACH(part, kernel->parts)
        if (link_are_neighbours(part->copy->place, place))
            return true;
    return false;
}

/* Returns whether the file was found. */
static bool add_use(struct gathering *gathering, struct use use, const struct link_copy *user) {
    struct link_job *job = gathering->job;
    struct link_found found = link_find_file(job, gathering->design, use.kernel, user, use.name, true);
    if (!found.path)
        return false;
    if (found.is_anothers && !has_source_beside(job, gathering->design, use.kernel, found.path)) {
        if (!found.is_offered)
            return false;
        link_warn(job, "kernel %s has no %s of its own, and reads %s", use.kernel->name, use.name,
                  link_shown_path(job, found.path));
    }
    use.path = found.path;
    use.file = file_at(gathering, found.path);
    if (found.rival && differ(use.file, file_at(gathering, found.rival)))
        refuse_rivals(job, use.kernel, use.name, found.path, found.rival);
    *LINK_APPEND(job, gathering->uses) = use;
    return true;
}

static bool ends_with(const char *name, struct link_name end) {
    size_t length = strlen(name);
    return length >= end.length && !memcmp(name + length - end.length, end.start, end.length);
}

/* Whether a mode for writing follows the name, as in $fopen("log.txt", "w"), or $writememh comes before. */
static bool is_written(struct link_token call, struct link_lexer lexer) {
    struct link_token comma = link_next_token(&lexer), mode = link_next_token(&lexer);
    return link_token_is(call, "$writememh $writememb") ||
           (link_token_is(call, "$fopen") &&
            (!link_token_is(comma, ",") || (mode.kind == LINK_TOKEN_STRING && *mode.text.start != 'r')));
}

/* What the RTL writes, it reads back from the file system. */
static struct link_table find_written(struct link_job *job, const char *text) {
    struct link_table written = {0};
    struct link_lexer lexer = {.next = text};
    struct link_token previous = {0}, call = {0};
    for (struct link_token token; (token = link_next_token(&lexer)).kind; call = previous, previous = token)
        if (token.kind == LINK_TOKEN_STRING && is_written(call, lexer))
            link_note(job, &written, token.text);
    return written;
}

static bool is_memory(const struct link_kernel *kernel, struct link_name name) {
    LINK_EACH(memory, kernel->memories)
        if (memory->name && link_same_names(link_name_of(memory->name), name))
            return true;
    return false;
}

static bool is_end_of_memory(const struct link_kernel *kernel, struct link_name end) {
    LINK_EACH(memory, kernel->memories)
        if (memory->name && ends_with(memory->name, end))
            return true;
    return false;
}

/* Takes the strings that name files whole, and returns the names that need no further search. */
static struct link_table add_literals(struct gathering *gathering, const struct link_kernel *kernel,
                                      const char *text) {
    struct link_job *job = gathering->job;
    struct link_table written = find_written(job, text), found = find_written(job, text);
    struct link_lexer lexer = {.next = text};
    struct link_token previous = {0}, call = {0};
    for (struct link_token token; (token = link_next_token(&lexer)).kind; call = previous, previous = token) {
        if (token.kind != LINK_TOKEN_STRING || !token.text.length)
            continue;
        const char *name = link_format(job, "%.*s", LINK_SHOW(token.text));
        bool may_be_read =
            link_token_is(call, "$fopen $readmemh $readmemb") ||
            (link_has_extension(name, LINK_DATA_EXTENSIONS) && !link_token_is(link_peek(lexer), "}"));
        if (link_look_up(&written, token.text) ||
            !(is_memory(kernel, token.text) || (may_be_read && !is_end_of_memory(kernel, token.text))))
            continue;
        const struct link_copy *user = link_look_up(&gathering->design->copies_by_shown, lexer.file);
        if (add_use(gathering, (struct use){.kernel = kernel, .name = name, .literal = token}, user))
            link_note(job, &found, link_name_of(name));
    }
    return found;
}

static void add_built_names(struct gathering *gathering, const struct link_kernel *kernel,
                            struct link_table found) {
    struct link_job *job = gathering->job;
    const struct link_copy *top =
        link_look_up(&gathering->design->copies_by_place, link_name_of(kernel->home.path));
    bool chooses_as_it_runs = false;
    LINK_EACH(memory, kernel->memories) {
        chooses_as_it_runs |= !memory->name;
        if (!memory->name || link_look_up(&found, link_name_of(memory->name)))
            continue;
        if (add_use(gathering, (struct use){.kernel = kernel, .name = memory->name}, top))
            link_note(job, &found, link_name_of(memory->name));
        else if (memory->is_certain)
            link_fail(job,
                      "kernel %s reads the memory file %s, which was not found; put it beside the kernel's "
                      "sources, or name it on the command line",
                      kernel->name, memory->name);
    }
    LINK_EACH(input, gathering->design->inputs) {
        const char *name = basename(input->path);
        if (chooses_as_it_runs && input->kind == LINK_DATA_FILE &&
            link_claim(gathering->design, kernel, input->place) && link_note(job, &found, link_name_of(name)))
            add_use(gathering, (struct use){.kernel = kernel, .name = name}, top);
    }
}

static const struct use *find_rival(const struct gathering *gathering, const struct use *use) {
    LINK_EACH(other, gathering->uses)
        if (!strcmp(basename(other->name), basename(use->name)) && differ(other->file, use->file))
            return other;
    return NULL;
}

/* The tag comes before the extension, so that a parameter too narrow for it gives no other file's name. */
static const char *tagged(struct link_job *job, const char *name, const char *tag) {
    const char *dot = strrchr(basename(name), '.');
    int length = (int)(dot ? (size_t)(dot - name) : strlen(name));
    return link_format(job, "%.*s%s%s", length, name, tag, name + length);
}

static const char *tag_of_contents(struct link_job *job, const struct weft_device_image_file *file) {
    uint32_t word = 0;
    memcpy(&word, weft_digest_of(file->data, file->bytes).bytes, sizeof word);
    return link_format(job, "_%08x", word);
}

/* For the names that the kernel builds, which must all get the same tag; NULL if they need none. */
static const char *tag_of_kernel(const struct gathering *gathering, const struct link_kernel *kernel) {
    LINK_EACH(use, gathering->uses)
        if (use->kernel == kernel && !use->literal.kind && find_rival(gathering, use))
            return link_format(gathering->job, "_kernel%td", kernel - gathering->design->kernels.items);
    return NULL;
}

/* Whether the string gives a built name its extension, as ".mem" and "rom%0d.mem" do. */
static bool ends_built_name(const struct gathering *gathering, const struct link_kernel *kernel,
                            struct link_name string) {
    const char *format = memrchr(string.start, '%', string.length), *end = string.start + string.length;
    const char *start = format ? format + strspn(format, "%0123456789") + 1 : string.start;
    if (start >= end || !memchr(start, '.', (size_t)(end - start)))
        return false;
    const char *slash = memrchr(start, '/', (size_t)(end - start));
    start = slash ? slash + 1 : start;
    LINK_EACH(use, gathering->uses)
        if (use->kernel == kernel && !use->literal.kind && start < end &&
            ends_with(use->name, (struct link_name){start, (size_t)(end - start)}))
            return true;
    return false;
}

static const char *rewrite(const struct gathering *gathering, const struct link_kernel *kernel,
                           const char *text, const char *tag) {
    struct link_job *job = gathering->job;
    struct weft_writer *out = link_buffer(job);
    struct link_lexer lexer = {.next = text};
    for (struct link_token token; (token = link_next_token(&lexer)).kind;) {
        const char *name = NULL;
        if (token.kind != LINK_TOKEN_STRING)
            continue;
        LINK_EACH(use, gathering->uses)
            if (use->literal.start == token.start)
                name = use->stored_name;
        if (!name && tag && ends_built_name(gathering, kernel, token.text))
            name = tagged(job, link_format(job, "%.*s", LINK_SHOW(token.text)), tag);
        if (name) {
            weft_print(out, "%.*s%s", (int)(token.text.start - text), text, name);
            text = token.text.start + token.text.length;
        }
    }
    weft_put_raw(out, text, strlen(text));
    return link_text(job, out);
}

static link_files store(struct gathering *gathering) {
    struct link_job *job = gathering->job;
    link_files files = {0};
    struct link_table stored = {0};
    LINK_EACH(use, gathering->uses) {
        if (link_insert(job, &stored, link_name_of(use->stored_name), use))
            *LINK_APPEND(job, files) =
                (struct weft_device_image_file){use->stored_name, true, use->file->data, use->file->bytes};
        const struct use *first = link_look_up(&stored, link_name_of(use->stored_name));
        if (differ(first->file, use->file))
            refuse_rivals(job, use->kernel, basename(use->name), first->path, use->path);
    }
    /* The rest of the listed files may be for $fopen, under a name that the RTL builds. */
    LINK_EACH(input, gathering->design->inputs) {
        const char *name = basename(input->path);
        if (input->kind != LINK_DATA_FILE || !link_has_extension(name, LINK_DATA_EXTENSIONS) ||
            link_look_up(&stored, link_name_of(name)))
            continue;
        bool has_rival = false;
        LINK_EACH(other, gathering->design->inputs)
            has_rival |= other->kind == LINK_DATA_FILE && !strcmp(basename(other->path), name) &&
                         differ(file_at(gathering, other->path), file_at(gathering, input->path));
        LINK_EACH(use, gathering->uses)
            has_rival |= !strcmp(basename(use->name), name);
        if (!has_rival && link_note(job, &stored, link_name_of(name)))
            *LINK_APPEND(job, files) = *file_at(gathering, input->path);
    }
    return files;
}

link_files link_gather_data(struct link_job *job, const struct link_design *design, const char **texts) {
    struct gathering gathering = {.job = job, .design = design};
    LINK_EACH(kernel, design->kernels)
        add_built_names(&gathering, kernel,
                        add_literals(&gathering, kernel, texts[kernel - design->kernels.items]));
    LINK_EACH(kernel, design->kernels) {
        const char *tag = tag_of_kernel(&gathering, kernel), **text = &texts[kernel - design->kernels.items];
        LINK_EACH(use, gathering.uses) {
            if (use->kernel != kernel)
                continue;
            const char *own_tag = !use->literal.kind            ? tag
                                  : find_rival(&gathering, use) ? tag_of_contents(job, use->file)
                                                                : NULL;
            use->stored_name = tagged(job, basename(use->name), own_tag ? own_tag : "");
        }
        *text = rewrite(&gathering, kernel, *text, tag);
    }
    return store(&gathering);
}
