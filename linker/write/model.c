/* Has Verilator and the C++ compiler turn an image's sources into the library that simulates them. */
#include "linker/design/design.h"
#include "linker/tools/cache.h"
#include "linker/tools/tools.h"
#include "linker/tools/warnings.h"

#include <glob.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MOST_UNITS = 8,
    /* Less code than this is not worth reading Verilator's headers once more for. */
    UNIT_BYTES = 300000,
};

/* Returns the warnings that are worth showing. */
static const char *verilate(struct link_job *job, const struct weft_device_image *image,
                            const struct weft_writer *region) {
    link_words command = link_verilator(job);
    link_add_words(job, &command, "--cc", "-O3", "--x-assign", "0", "--x-initial", "0", "--output-split",
                   "10000", "--output-split-cfuncs", "2000", "--top-module", "weft_region",
                   LINK_KIT "/weft_region_base.sv", LINK_KIT "/weft_region_parts.sv", "-v",
                   LINK_KIT "/xpm.sv", NULL);
    if (job->request->traced)
        link_add_words(job, &command, "--trace", "--trace-structs", "--trace-underscore", NULL);
    for (const struct weft_device_image_file *file = image->files; file < image->files + image->file_count;
         file++) {
        if (file->is_data)
            continue;
        link_write(job, link_path(job, file->name), file->data, file->bytes);
        *LINK_APPEND(job, command) = file->name;
    }
    link_write(job, link_path(job, LINK_REGION_FILE), region->data, region->bytes);
    *LINK_APPEND(job, command) = LINK_REGION_FILE;
    const char *output = NULL;
    bool built = link_wait(job, link_start(job, command), &output);
    /* Verilator must unroll a loop that assigns to an array with <=, such as one that clears a memory. */
    if (!built && strstr(output, "BLKLOOPINIT")) {
        link_add_words(job, &command, "--unroll-count", "65536", "--unroll-stmts", "10000000", NULL);
        built = link_wait(job, link_start(job, command), &output);
    }
    if (!built) {
        link_log_errors(job, output);
        link_fail(job, "Verilator could not build the kernels");
    }
    return link_pick_warnings(job, output, "", (link_words){0});
}

static link_words compiler(struct link_job *job) {
    link_words command = {0};
    link_add_words(job, &command, WEFT_CXX, "-std=gnu++17", "-w", "-fPIC", "-fvisibility=hidden", "-pipe",
                   job->request->traced ? "-DVM_TRACE=1" : "-DVM_TRACE=0", NULL);
    return command;
}

/* A translation unit, which includes some of Verilator's files. */
struct unit {
    struct weft_writer *text;
    size_t bytes;
};

static struct link_process *compile(struct link_job *job, struct unit unit, const char *level,
                                    link_words *objects) {
    const char *source = link_format(job, "unit%zu.cpp", objects->count);
    const char *object = link_format(job, "%s.o", source), *text = link_text(job, unit.text);
    link_write(job, link_path(job, source), text, unit.text->bytes);
    *LINK_APPEND(job, *objects) = object;
    link_words command = compiler(job);
    link_add_words(job, &command, level, "-I", WEFT_VERILATOR_ROOT "/include", "-I",
                   WEFT_VERILATOR_ROOT "/include/vltstd", "-I", "model", "-I", LINK_KIT,
                   "-fmacro-prefix-map=" WEFT_VERILATOR_ROOT "=verilator", "-c", source, "-o", object, NULL);
    return link_start(job, command);
}

static void require_success(struct link_job *job, struct link_process *process) {
    const char *output = NULL;
    if (link_wait(job, process, &output))
        return;
    link_log_errors(job, output);
    link_fail(job, "the kernels' model could not be compiled");
}

static void release_paths(void *paths) {
    globfree(paths);
}

/* The first unit takes the code that runs once. Returns how many were used. */
static size_t fill_units(struct link_job *job, struct unit units[1 + MOST_UNITS]) {
    glob_t *paths = link_keep(job, link_allocate(job, sizeof *paths), release_paths);
    if (glob(link_path(job, "model/*.cpp"), 0, NULL, paths))
        link_fail(job, "Verilator wrote no model");
    size_t most = MIN(MAX(sysconf(_SC_NPROCESSORS_ONLN), 1), MOST_UNITS), count = 2;
    for (size_t i = 0; i <= MOST_UNITS; i++) {
        units[i] = (struct unit){link_buffer(job), 0};
        weft_print(units[i].text, "%s#include \"region_loops.h\"\n",
                   i ? "" : "#include \"checked_strdup.h\"\n");
    }
    for (size_t i = 0; i < paths->gl_pathc; i++) {
        const char *name = basename(paths->gl_pathv[i]);
        struct unit *unit = units;
        if (!strstr(name, "__Slow") && !strstr(name, "__Syms")) {
            for (struct unit *other = ++unit; other < units + count; other++)
                unit = other->bytes < unit->bytes ? other : unit;
            if (unit->bytes > UNIT_BYTES && count <= most)
                unit = &units[count++];
        }
        struct stat status;
        unit->bytes += stat(paths->gl_pathv[i], &status) ? 0 : status.st_size;
        weft_print(unit->text, "#include \"%s\"\n", name);
    }
    weft_print(units[1].text, "#include \"region_model.cpp\"\n");
    return count;
}

/* Returns an entry for the cache: the warnings, and then the library. */
static struct weft_writer *build(struct link_job *job, const struct weft_device_image *image,
                                 const struct weft_writer *region) {
    struct weft_writer *entry = link_buffer(job);
    weft_put_string(entry, verilate(job, image, region));
    struct unit units[1 + MOST_UNITS];
    struct link_process *processes[1 + MOST_UNITS];
    link_words objects = {0}, command = compiler(job);
    size_t count = fill_units(job, units);
    for (size_t i = 0; i < count; i++)
        processes[i] = compile(job, units[i], !i ? "-O0" : job->request->quick ? "-Og" : "-O1", &objects);
    for (size_t i = 0; i < count; i++)
        require_success(job, processes[i]);

    const char *library = link_path(job, "region.so");
    LINK_EACH(object, objects)
        *LINK_APPEND(job, command) = *object;
    link_add_words(job, &command, link_kit_path(job, "libweft_region_runtime.a"), "-shared", "-s", "-pthread",
                   "-Wl,--no-undefined,--gc-sections,--wrap=fopen,--wrap=_ZnwmSt11align_val_t",
                   link_format(job, "-Wl,--version-script=%s", link_kit_path(job, "region_model.map")), "-o",
                   library, NULL);
    /* The host may bring an older libstdc++, so the model has its own. Unloading frees that one's reserve for
       exceptions. */
    link_add_words(job, &command, "-static-libstdc++", "-Wl,-fini=_ZN9__gnu_cxx9__freeresEv", NULL);
    require_success(job, link_start(job, command));
    const struct weft_writer *model = link_read(job, library);
    weft_put_raw(entry, model->data, model->bytes);
    link_text(job, entry);
    return entry;
}

void link_build_model(struct link_job *job, struct weft_device_image *image,
                      const struct weft_writer *region) {
    struct weft_writer *key = link_key(job, job->request->traced  ? "traced model"
                                            : job->request->quick ? "quick model"
                                                                  : "model");
    for (const struct weft_device_image_file *file = image->files; file < image->files + image->file_count;
         file++)
        weft_put_blob(key, file->data, file->bytes);
    weft_put_blob(key, region->data, region->bytes);
    struct weft_writer *model = link_recall(job, key);
    if (!model) {
        model = build(job, image, region);
        link_remember(job, key, model);
    }
    struct weft_reader entry = {model->data, model->bytes, false};
    link_show_warnings(job, weft_get_string(&entry));
    image->model = entry.next;
    image->model_bytes = entry.left;
    image->model_version = WEFT_ID_REGION;
}
