/* An image keeps these as one data file: whether it counts coverage, the .vlt rules, the compiler's and the
   linker's flags, the models' sources, and then each file that those need, with its name. */
#include "linker/write/model_extras.h"

#include "linker/tools/tools.h"
#include "linker/verilog/tokens.h"

#include <fnmatch.h>
#include <unistd.h>

#define EXTRAS_FILE "weft:extras"

struct gathering {
    struct linker *linker;
    const struct link_design *design;
    link_strings folders; /* of headers */
    link_strings files;   /* their locations */
    link_strings generated;
};

static const char *location_of(const struct gathering *gathering, const char *path) {
    return link_locate(gathering->linker, gathering->design->archives, path).path;
}

static void add_once(struct linker *linker, link_strings *strings, const char *text) {
    if (!link_contains(*strings, text))
        *LINK_APPEND(linker, *strings) = text;
}

/* Each simulator has a name of its own for the header that it writes of the RTL's DPI functions. */
static bool is_generated_header(const char *name) {
    return !strchr(name, '/') && (!fnmatch("V*__Dpi.h", name, 0) ||
                                  link_is_among(link_name_of(name), "vc_hdrs.h dpiheader.h dpi.h", strncmp));
}

static void take_dependency(struct gathering *gathering, const char *path) {
    if (!access(path, F_OK))
        add_once(gathering->linker, &gathering->files, location_of(gathering, path));
    else if (is_generated_header(path))
        add_once(gathering->linker, &gathering->generated, path);
}

/* The rule is "x: FILE FILE", with a backslash before a space in a name or before the end of a line. */
static void take_rule(struct gathering *gathering, const char *rule) {
    struct weft_writer *word = link_buffer(gathering->linker);
    for (const char *next = rule + strcspn(rule, " "); *next; next++) {
        bool is_escaped =
            (*next == '\\' && (next[1] == ' ' || next[1] == '#')) || link_starts_with(next, "$$");
        if (is_escaped || !(*next == ' ' || *next == '\n' || link_starts_with(next, "\\\n"))) {
            weft_put_raw(word, next += is_escaped, 1);
        } else if (word->bytes) {
            take_dependency(gathering, link_text(gathering->linker, word));
            word = link_buffer(gathering->linker);
        }
    }
}

static void find_dependencies(struct gathering *gathering, const char *source) {
    struct linker *linker = gathering->linker;
    link_strings command = link_model_compiler(linker);
    link_add_strings(linker, &command, "-MM", "-MG", "-MT", "x", NULL);
    WEFT_EACH(folder, gathering->folders)
        link_add_strings(linker, &command, "-I", *folder, NULL);
    WEFT_EACH(flag, gathering->design->extras.compiler_flags)
        *LINK_APPEND(linker, command) = *flag;
    link_add_strings(linker, &command, "-x", link_has_extension(source, ".c") ? "c" : "c++",
                     location_of(gathering, source), NULL);
    struct link_process *process = link_start(linker, command, NULL);
    link_require_success(linker, process,
                         link_format(linker, "the DPI model %s could not be compiled", source));
    take_rule(gathering, link_standard_output(linker, process));
}

static void put_strings(struct weft_writer *out, link_strings strings) {
    weft_put_word(out, strings.count);
    WEFT_EACH(string, strings)
        weft_put_string(out, *string);
}

static link_strings get_strings(struct linker *linker, struct weft_reader *in) {
    link_strings strings = {0};
    for (uint32_t left = weft_get_count(in); left && !in->failed; left--)
        *LINK_APPEND(linker, strings) = weft_get_string(in);
    return strings;
}

/* How many characters all the paths start with, up to a slash. */
static size_t common_length(link_strings paths) {
    size_t length = paths.count ? strlen(paths.items[0]) : 0;
    WEFT_EACH(path, paths)
        while (paths.items[0][length - 1] != '/' || strncmp(*path, paths.items[0], length) != 0)
            length--;
    return length;
}

/* The files keep their places below the folder that they all lie in, whose own path stays out of the image.
 */
static void put_models(struct gathering *gathering, struct weft_writer *out) {
    struct linker *linker = gathering->linker;
    const struct link_extras *extras = &gathering->design->extras;
    link_strings folders = {0}, paths = {0}, flags = {0}, sources = {0};
    WEFT_EACH(file, gathering->files) {
        *LINK_APPEND(linker, paths) = *file;
        WEFT_EACH(folder, gathering->folders) {
            const char *inside =
                link_folder_of(linker, location_of(gathering, link_format(linker, "%s/x", *folder)));
            if (link_starts_with(*file, inside))
                add_once(linker, &folders, *LINK_APPEND(linker, paths) = inside);
        }
    }
    size_t common = common_length(paths);
    WEFT_EACH(folder, folders)
        *LINK_APPEND(linker, flags) = link_format(linker, "-I" LINK_MODELS "/%s", *folder + common);
    WEFT_EACH(flag, extras->compiler_flags)
        *LINK_APPEND(linker, flags) = *flag;
    WEFT_EACH(source, extras->models)
        *LINK_APPEND(linker, sources) =
            link_format(linker, LINK_MODELS "/%s", location_of(gathering, *source) + common);
    put_strings(out, flags);
    put_strings(out, extras->linker_flags);
    put_strings(out, sources);
    WEFT_EACH(file, gathering->files) {
        const struct weft_writer *contents = link_read(linker, *file);
        weft_put_string(out, link_format(linker, LINK_MODELS "/%s", *file + common));
        weft_put_blob(out, contents->data, contents->bytes);
    }
    WEFT_EACH(name, gathering->generated) {
        static const char forward[] = "#include \"Vweft_region__Dpi.h\"\n";
        weft_put_string(out, link_format(linker, "generated/%s", *name));
        weft_put_blob(out, forward, strlen(forward));
    }
}

static struct weft_writer *gather_models(struct linker *linker, const struct link_design *design) {
    struct gathering gathering = {.linker = linker, .design = design};
    for (size_t i = 0; design->extras.models.count && i < linker->request->include_count; i++)
        add_once(linker, &gathering.folders, linker->request->includes[i]);
    WEFT_EACH(header, design->extras.model_headers)
        add_once(linker, &gathering.folders, link_format(linker, "%s.", link_folder_of(linker, *header)));
    WEFT_EACH(source, design->extras.models)
        find_dependencies(&gathering, *source);
    struct weft_writer *models = link_buffer(linker);
    put_models(&gathering, models);
    link_text(linker, models);
    return models;
}

void link_keep_extras(struct linker *linker, const struct link_design *design, struct link_circuit *circuit,
                      struct weft_device_image *image) {
    bool covers = linker->request->covers;
    if (!covers && !design->extras.models.count)
        return;
    const struct weft_writer *models = gather_models(linker, design);
    if (design->extras.models.count)
        circuit->fingerprint += link_hash(models->data, models->bytes);
    struct weft_writer *out = link_buffer(linker);
    weft_put_word(out, covers);
    weft_put_string(out, covers ? link_join_waivers(linker, design->extras.waivers) : "");
    weft_put_raw(out, models->data, models->bytes);
    link_image_files files = {image->files, image->file_count, image->file_count};
    *LINK_APPEND(linker, files) =
        (struct weft_device_image_file){EXTRAS_FILE, true, link_text(linker, out), out->bytes};
    image->files = files.items;
    image->file_count = files.count;
}

struct link_model_extras link_open_extras(struct linker *linker, const struct weft_device_image *image,
                                          struct weft_writer *key) {
    struct link_model_extras extras = {.waivers = ""};
    for (uint32_t i = 0; i < image->file_count; i++) {
        const struct weft_device_image_file *file = &image->files[i];
        if (strcmp(file->name, EXTRAS_FILE) != 0)
            continue;
        struct weft_reader in = {file->data, file->bytes, false};
        weft_put_blob(key, file->data, file->bytes);
        extras.covers = weft_get_word(&in);
        extras.waivers = weft_get_string(&in);
        extras.compiler_flags = get_strings(linker, &in);
        extras.linker_flags = get_strings(linker, &in);
        extras.sources = get_strings(linker, &in);
        while (in.left && !in.failed) {
            size_t bytes = 0;
            const char *name = weft_get_string(&in);
            const void *data = weft_get_blob(&in, &bytes);
            if (!(in.failed |= strstr(link_format(linker, "/%s", name), "/../") != NULL))
                link_write(linker, link_path(linker, name), data, bytes);
        }
        if (in.failed)
            link_fail(linker, "the image's DPI models are damaged");
    }
    extras.covers |= linker->request->covers;
    weft_put_word(key, extras.covers);
    return extras;
}

void link_add_coverage_options(struct linker *linker, const struct link_model_extras *extras,
                               link_strings *command) {
    if (!extras->covers)
        return;
    link_write_text(linker, "coverage.vlt",
                    link_format(linker,
                                "`verilator_config\ncoverage_off -file \"" LINK_KIT "/*\"\n"
                                "coverage_off -file \"" LINK_REGION_FILE "\"\n%s",
                                extras->waivers));
    link_add_strings(linker, command, "--coverage", "coverage.vlt", NULL);
}

/* A rule that turns coverage off for one file would hold for all that follow it in the same text. */
const char *link_mark_coverage(struct linker *linker, const struct link_model_extras *extras,
                               const char *rtl) {
    if (!extras->covers)
        return rtl;
    struct weft_writer *out = link_buffer(linker);
    bool is_in_own_file = false;
    for (struct link_name line; link_next_line(&rtl, &line);) {
        const char *name =
            link_starts_with(line.start, LINK_LINE_MARK) ? memchr(line.start, '"', line.length) : NULL;
        if (name) {
            bool is_own =
                link_starts_with(name + 1, LINK_KIT "/") || link_starts_with(name + 1, LINK_SOURCE_LIST);
            weft_print(out, "%s", is_in_own_file && !is_own ? "/*verilator coverage_on*/\n" : "");
            is_in_own_file = is_own;
        }
        weft_print(out, "%.*s\n", LINK_SHOW(line));
    }
    return link_text(linker, out);
}

void link_describe_extras(struct linker *linker, const struct link_model_extras *extras) {
    link_write_text(linker, "model/region_extras.h",
                    link_format(linker, "#define WEFT_COVERAGE %d\n#define WEFT_HAS_C_MODELS %d\n",
                                extras->covers, extras->sources.count > 0));
}
