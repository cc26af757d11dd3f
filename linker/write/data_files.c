/* Gathers the files that the RTL reads as it runs. An image and a card's folder know a file by its last name
   alone, so files that share one get a tag in it, and the RTL's strings are rewritten to match. */
#include "base/text.h"
#include "linker/sources/sources.h"
#include "linker/verilog/tokens.h"
#include "linker/write/write.h"

#include <stdlib.h>

/* One kernel's use of a file. */
struct use {
    const struct link_kernel *kernel;
    const char *name; /* as the RTL has it */
    const char *path;
    const struct weft_device_image_file *file;
    struct link_token literal; /* that holds the whole name; of no kind if the RTL builds the name */
    const char *packed_name;
};

struct gathering {
    struct linker *linker;
    const struct link_design *design;
    WEFT_VECTOR(struct use) uses;
    struct link_table files; /* by path */
    size_t bytes;
};

/* $readmemh takes neither a byte-order mark nor UTF-16. Other files may be for $fread, whose bytes must stay
   as they are. */
static struct weft_device_image_file read_data(struct linker *linker, const char *path, bool is_memory) {
    const struct weft_writer *contents = link_read(linker, path);
    struct weft_device_image_file file = {basename(path), true, contents->data, contents->bytes};
    bool is_text = link_has_extension(path, ".mem .hex .mif");
    struct weft_text text;
    if (!(is_text || is_memory || link_has_extension(path, ".txt")) ||
        !weft_text_decode(&text, file.data, file.bytes))
        return file;
    link_defer(linker, text.data, free);
    if (text.is_binary || !(is_text || text.wide_encoding || text.is_marked))
        return file;
    weft_text_normalize(&text);
    return (struct weft_device_image_file){file.name, true, text.data, text.bytes};
}

static const struct weft_device_image_file *file_at(struct gathering *gathering, const char *path,
                                                    bool is_memory) {
    struct linker *linker = gathering->linker;
    struct weft_device_image_file *file = link_lookup(&gathering->files, link_name_of(path));
    if (file)
        return file;
    file = link_allocate(linker, sizeof *file);
    *file = read_data(linker, path, is_memory);
    link_insert(linker, &gathering->files, link_name_of(path), file);
    gathering->bytes += file->bytes;
    if (gathering->bytes > (size_t)WEFT_MOST_FILE_MB << 20)
        link_fail(linker, "with %s, the image is larger than the limit of %d MB",
                  link_shown_path(linker, path), WEFT_MOST_FILE_MB);
    return file;
}

static bool differ(const struct weft_device_image_file *a, const struct weft_device_image_file *b) {
    return a != b && (a->bytes != b->bytes || memcmp(a->data, b->data, a->bytes) != 0);
}

static _Noreturn void refuse_ambiguous(struct linker *linker, const struct use *use, const char *other) {
    link_fail(
        linker, "kernel %s reads %s, which may be %s or %s, and they differ; leave one out, or rename it",
        use->kernel->name, use->name, link_shown_path(linker, use->path), link_shown_path(linker, other));
}

static bool has_source_beside(struct linker *linker, const struct link_design *design,
                              const struct link_kernel *kernel, const char *path) {
    struct link_location location = link_locate(linker, design->archives, path);
    WEFT_EACH(file, kernel->files)
        if (link_in_same_folder(file->source->location, location))
            return true;
    return false;
}

static bool reads_as_memory(const struct link_kernel *kernel, struct link_name name) {
    WEFT_EACH(memory, kernel->memories)
        if (memory->name && link_same_names(link_name_of(memory->name), name))
            return true;
    return false;
}

/* Returns whether the file was found. */
static bool add_use(struct gathering *gathering, struct use use, const struct link_source *user) {
    struct linker *linker = gathering->linker;
    struct link_match found = link_find_file(linker, gathering->design, use.kernel, user, use.name, true);
    if (!found.path)
        return false;
    if (found.is_foreign && !has_source_beside(linker, gathering->design, use.kernel, found.path)) {
        if (!found.is_explicit)
            return false;
        link_warn(linker, "kernel %s has no %s of its own, and reads %s", use.kernel->name, use.name,
                  link_shown_path(linker, found.path));
    }
    use.path = found.path;
    bool is_memory = reads_as_memory(use.kernel, link_name_of(use.name));
    use.file = file_at(gathering, found.path, is_memory);
    if (found.alternative && differ(use.file, file_at(gathering, found.alternative, is_memory)))
        refuse_ambiguous(linker, &use, found.alternative);
    *LINK_APPEND(linker, gathering->uses) = use;
    return true;
}

/* Whether a mode for writing follows the name, as in $fopen("log.txt", "w"), or $writememh comes before. */
static bool is_written(struct link_token call, struct link_lexer lexer) {
    struct link_token comma = link_next_token(&lexer), mode = link_next_token(&lexer);
    return link_token_is(call, "$writememh $writememb") ||
           (link_token_is(call, "$fopen") &&
            (!link_token_is(comma, ",") || (mode.kind == LINK_TOKEN_STRING && *mode.text.start != 'r')));
}

/* What the RTL writes, it reads back from the file system. */
static struct link_table find_written(struct linker *linker, const char *text) {
    struct link_table written = {0};
    struct link_lexer lexer = {.next = text};
    struct link_token previous = {0}, call = {0};
    for (struct link_token token; (token = link_next_token(&lexer)).kind; call = previous, previous = token)
        if (token.kind == LINK_TOKEN_STRING && is_written(call, lexer))
            link_set_add(linker, &written, token.text);
    return written;
}

static bool is_end_of_memory(const struct link_kernel *kernel, struct link_name end) {
    WEFT_EACH(memory, kernel->memories)
        if (memory->name && link_ends_with(memory->name, end))
            return true;
    return false;
}

/* Takes the strings that name files whole, and returns the names that need no further search. */
static struct link_table add_literals(struct gathering *gathering, const struct link_kernel *kernel) {
    struct linker *linker = gathering->linker;
    struct link_table written = find_written(linker, kernel->rtl), found = find_written(linker, kernel->rtl);
    struct link_lexer lexer = {.next = kernel->rtl};
    struct link_token previous = {0}, call = {0};
    for (struct link_token token; (token = link_next_token(&lexer)).kind; call = previous, previous = token) {
        if (token.kind != LINK_TOKEN_STRING || !token.text.length)
            continue;
        const char *name = link_format(linker, "%.*s", LINK_SHOW(token.text));
        bool may_be_read =
            link_token_is(call, "$fopen $readmemh $readmemb") ||
            (link_has_extension(name, LINK_DATA_EXTENSIONS) && !link_token_is(link_peek(lexer), "}"));
        if (link_lookup(&written, token.text) ||
            !(reads_as_memory(kernel, token.text) || (may_be_read && !is_end_of_memory(kernel, token.text))))
            continue;
        const struct link_source *user = link_lookup(&gathering->design->sources_by_shown, lexer.file);
        if (add_use(gathering, (struct use){.kernel = kernel, .name = name, .literal = token}, user))
            link_set_add(linker, &found, link_name_of(name));
    }
    return found;
}

static void add_built_names(struct gathering *gathering, const struct link_kernel *kernel,
                            struct link_table found) {
    struct linker *linker = gathering->linker;
    const struct link_source *top =
        link_lookup(&gathering->design->sources_by_path, link_name_of(kernel->home.path));
    bool chooses_as_it_runs = false;
    WEFT_EACH(memory, kernel->memories) {
        chooses_as_it_runs |= !memory->name;
        if (!memory->name || link_lookup(&found, link_name_of(memory->name)))
            continue;
        if (add_use(gathering, (struct use){.kernel = kernel, .name = memory->name}, top))
            link_set_add(linker, &found, link_name_of(memory->name));
        else if (memory->is_certain)
            link_fail(linker,
                      "kernel %s reads the memory file %s, which was not found; put it beside the kernel's "
                      "sources, or name it on the command line",
                      kernel->name, memory->name);
    }
    WEFT_EACH(input, gathering->design->inputs) {
        const char *name = basename(input->path);
        if (chooses_as_it_runs && input->kind == LINK_DATA_FILE &&
            link_affinity(gathering->design, kernel, input->location) &&
            link_set_add(linker, &found, link_name_of(name)))
            add_use(gathering, (struct use){.kernel = kernel, .name = name}, top);
    }
}

static const struct use *find_conflict(const struct gathering *gathering, const struct use *use) {
    WEFT_EACH(other, gathering->uses)
        if (!strcmp(basename(other->name), basename(use->name)) && differ(other->file, use->file))
            return other;
    return NULL;
}

/* The tag comes before the extension, so that a parameter too narrow for it gives no other file's name. */
static const char *tagged(struct linker *linker, const char *name, const char *tag) {
    const char *dot = strrchr(basename(name), '.');
    int length = (int)(dot ? (size_t)(dot - name) : strlen(name));
    return link_format(linker, "%.*s%s%s", length, name, tag, name + length);
}

/* For the names that the kernel builds, which must all get the same tag; NULL if they need none. */
static const char *tag_of_kernel(const struct gathering *gathering, const struct link_kernel *kernel) {
    WEFT_EACH(use, gathering->uses)
        if (use->kernel == kernel && !use->literal.kind && find_conflict(gathering, use))
            return link_format(gathering->linker, "_kernel%td", kernel - gathering->design->kernels.items);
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
    WEFT_EACH(use, gathering->uses)
        if (use->kernel == kernel && !use->literal.kind && start < end &&
            link_ends_with(use->name, (struct link_name){start, (size_t)(end - start)}))
            return true;
    return false;
}

static const char *rewrite(const struct gathering *gathering, const struct link_kernel *kernel,
                           const char *tag) {
    struct linker *linker = gathering->linker;
    const char *text = kernel->rtl;
    struct weft_writer *out = link_buffer(linker);
    struct link_lexer lexer = {.next = text};
    LINK_EACH_TOKEN(token, lexer) {
        const char *name = NULL;
        if (token.kind != LINK_TOKEN_STRING)
            continue;
        WEFT_EACH(use, gathering->uses)
            if (use->literal.start == token.start)
                name = use->packed_name;
        if (!name && tag && ends_built_name(gathering, kernel, token.text))
            name = tagged(linker, link_format(linker, "%.*s", LINK_SHOW(token.text)), tag);
        if (name) {
            weft_print(out, "%.*s%s", (int)(token.text.start - text), text, name);
            text = token.text.start + token.text.length;
        }
    }
    weft_put_raw(out, text, strlen(text));
    return link_text(linker, out);
}

static link_image_files pack(struct gathering *gathering) {
    struct linker *linker = gathering->linker;
    link_image_files files = {0};
    struct link_table packed = {0};
    WEFT_EACH(use, gathering->uses) {
        if (link_insert(linker, &packed, link_name_of(use->packed_name), use))
            *LINK_APPEND(linker, files) =
                (struct weft_device_image_file){use->packed_name, true, use->file->data, use->file->bytes};
        const struct use *first = link_lookup(&packed, link_name_of(use->packed_name));
        if (differ(first->file, use->file))
            refuse_ambiguous(linker, use, first->path);
    }
    /* The rest of the listed files may be for $fopen, under a name that the RTL builds. */
    WEFT_EACH(input, gathering->design->inputs) {
        const char *name = basename(input->path);
        if (input->kind != LINK_DATA_FILE || !link_has_extension(name, LINK_DATA_EXTENSIONS) ||
            link_lookup(&packed, link_name_of(name)))
            continue;
        bool is_ambiguous = false;
        WEFT_EACH(other, gathering->design->inputs)
            is_ambiguous |=
                other->kind == LINK_DATA_FILE && !strcmp(basename(other->path), name) &&
                differ(file_at(gathering, other->path, false), file_at(gathering, input->path, false));
        WEFT_EACH(use, gathering->uses)
            is_ambiguous |= !strcmp(basename(use->name), name);
        if (!is_ambiguous && link_set_add(linker, &packed, link_name_of(name)))
            *LINK_APPEND(linker, files) = *file_at(gathering, input->path, false);
    }
    return files;
}

link_image_files link_gather_data(struct linker *linker, struct link_design *design) {
    struct gathering gathering = {.linker = linker, .design = design};
    WEFT_EACH(kernel, design->kernels)
        add_built_names(&gathering, kernel, add_literals(&gathering, kernel));
    WEFT_EACH(kernel, design->kernels) {
        const char *tag = tag_of_kernel(&gathering, kernel);
        WEFT_EACH(use, gathering.uses) {
            if (use->kernel != kernel)
                continue;
            const char *own_tag =
                !use->literal.kind ? tag
                : find_conflict(&gathering, use)
                    ? link_format(linker, "_%08x", link_hash(use->file->data, use->file->bytes))
                    : NULL;
            use->packed_name = tagged(linker, basename(use->name), own_tag ? own_tag : "");
        }
        kernel->rtl = rewrite(&gathering, kernel, tag);
    }
    return pack(&gathering);
}
