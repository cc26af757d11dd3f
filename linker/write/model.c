/* Has Verilator and the C++ compiler turn an image's sources into the library that simulates them. */
#include "linker/tools/tools.h"
#include "linker/tools/warnings.h"
#include "linker/vendor/vendor.h"
#include "linker/write/model_extras.h"
#include "linker/write/model_parts.h"

#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MOST_UNITS = 8,
    /* Less code than this is not worth reading Verilator's headers once more for. */
    UNIT_BYTES = 300000,
    /* A model with less fast code is a single unit, and the time that it saves on headers goes into
       optimizing it. */
    SMALL_MODEL_BYTES = 850000,
};

/* Returns the warnings that are worth showing. */
static const char *verilate(struct linker *linker, const struct link_circuit *circuit, const char *region,
                            const struct link_model_extras *extras) {
    link_strings command = link_verilator(linker);
    link_add_coverage_options(linker, extras, &command);
    link_add_strings(linker, &command, "--cc", "-O3", "--x-assign", "0", "--x-initial", "unique",
                     "--output-split", "10000", "--output-split-cfuncs", "2000", "--top-module",
                     "weft_region", LINK_KIT "/weft_region_base.sv", LINK_KIT "/weft_region_parts.sv",
                     LINK_KIT "/region_monitors.sv", NULL);
    /* The model keeps the names of its files, so they must not name the temporary folder. */
    link_strings libraries = {0};
    link_add_vendor_libraries(linker, &libraries, link_text(linker, circuit->rtl));
    WEFT_EACH(word, libraries)
        *LINK_APPEND(linker, command) = link_erase(link_format(linker, "%s", *word), link_path(linker, ""));
    link_strings options = link_split(linker, WEFT_VERILATOR_SPEED_OPTIONS, ";");
    WEFT_EACH(option, options)
        *LINK_APPEND(linker, command) = *option;
    if (linker->request->traced)
        link_add_strings(linker, &command, "--trace", "--trace-structs", "--trace-underscore", NULL);
    else
        *LINK_APPEND(linker, command) = "-DWEFT_BLOCK_CLOCKS";
    link_write_text(linker, LINK_KERNELS_FILE,
                    link_mark_coverage(linker, extras, link_text(linker, circuit->rtl)));
    link_write_text(linker, LINK_REGION_FILE, region);
    link_add_strings(linker, &command, LINK_KERNELS_FILE, LINK_REGION_FILE, NULL);
    const char *output = NULL;
    if (!link_verilate(linker, command, &output))
        link_fail_after_tool(linker, output, "Verilator could not build the kernels");
    return link_pick_warnings(linker, output, "", (link_strings){0});
}

static link_strings compiler(struct linker *linker) {
    link_strings command = link_compiler(linker);
    *LINK_APPEND(linker, command) = linker->request->traced ? "-DVM_TRACE=1" : "-DVM_TRACE=0";
    return command;
}

/* A translation unit, which includes some of Verilator's files. */
struct unit {
    struct weft_writer *text;
    size_t bytes;
};

static struct link_process *compile(struct linker *linker, struct unit unit, const char *level,
                                    link_strings *objects) {
    const char *source = link_format(linker, "unit%zu.cpp", objects->count);
    const char *object = link_format(linker, "%s.o", source);
    link_write_text(linker, source, link_text(linker, unit.text));
    *LINK_APPEND(linker, *objects) = object;
    link_strings command = compiler(linker);
    link_add_strings(linker, &command, "-include", LINK_KIT "/precompiled/prelude.h", NULL);
    link_add_strings(linker, &command, level, "-I", LINK_KIT, "-c", source, "-o", object, NULL);
    return link_start(linker, command, linker->scratch.path);
}

static void require_success(struct linker *linker, struct link_process *process) {
    link_require_success(linker, process, "the kernels' model could not be compiled");
}

/* The first unit takes the code that runs once. Returns how many were used. */
static size_t fill_units(struct linker *linker, link_strings paths, struct unit units[1 + MOST_UNITS]) {
    size_t most = MIN(MAX(sysconf(_SC_NPROCESSORS_ONLN), 1), MOST_UNITS), count = 2;
    for (size_t i = 0; i <= MOST_UNITS; i++) {
        units[i] = (struct unit){link_buffer(linker), 0};
        weft_print(units[i].text, "%s#include \"region_loops.h\"\n",
                   i ? "" : "#include \"checked_strdup.h\"\n");
    }
    WEFT_EACH(path, paths) {
        struct unit *unit = units;
        if (!link_runs_once(*path)) {
            for (struct unit *other = ++unit; other < units + count; other++)
                unit = other->bytes < unit->bytes ? other : unit;
            if (unit->bytes > UNIT_BYTES && count <= most)
                unit = &units[count++];
        }
        struct stat status;
        unit->bytes += stat(*path, &status) ? 0 : status.st_size;
        weft_print(unit->text, "#include \"%s\"\n", basename(*path));
    }
    assert(count <= 1 + MOST_UNITS);
    weft_print(units[1].text, "#include \"region_shim.cpp\"\n");
    return count;
}

/* Makes a single unit of a small model, so that its functions can be inlined into the one that calls them in
   turn. Returns how many units are left. */
static size_t join_units(struct linker *linker, struct unit *units, size_t count) {
    size_t fast_bytes = 0;
    for (size_t i = 1; i < count; i++)
        fast_bytes += units[i].bytes;
    if (fast_bytes > SMALL_MODEL_BYTES || linker->request->quick || linker->request->traced)
        return count;
    struct weft_writer *text = link_buffer(linker);
    weft_print(text,
               "#define VL_INLINE_OPT inline\n#include \"checked_strdup.h\"\n#include \"region_loops.h\"\n"
               "#pragma GCC push_options\n#pragma GCC optimize(0)\n%s#pragma GCC pop_options\n",
               link_text(linker, units[0].text));
    /* The shim, which ends unit 1, comes last. */
    for (size_t i = count - 1; i; i--)
        weft_print(text, "%s", link_text(linker, units[i].text));
    units[0].text = text;
    return 1;
}

/* Returns an entry for the cache: the warnings, and then the library. */
static struct weft_writer *build(struct linker *linker, const struct link_circuit *circuit,
                                 struct link_region region, const struct link_model_extras *extras) {
    const char *warnings = verilate(linker, circuit, link_text(linker, region.text), extras);
    link_strings paths = link_verilated_sources(linker);
    link_describe_logic(linker, paths, link_write_clock_macros(linker, paths, region));
    link_describe_extras(linker, extras);
    /* Random first values take a rehearsal, which a model in C would remember. */
    if (!extras->sources.count)
        link_rewrite_first_values(linker, paths);
    struct unit units[1 + MOST_UNITS];
    struct link_process *processes[1 + MOST_UNITS];
    link_strings objects = {0}, command = compiler(linker);
    size_t count = join_units(linker, units, fill_units(linker, paths, units));
    const char *first_level = count == 1 ? "-O2" : "-O0", *level = linker->request->quick ? "-Og" : "-O1";
    for (size_t i = 0; i < count; i++)
        processes[i] = compile(linker, units[i], i ? level : first_level, &objects);
    for (size_t i = 0; i < count; i++)
        require_success(linker, processes[i]);

    const char *library = link_path(linker, "region.so");
    WEFT_EACH(object, objects)
        *LINK_APPEND(linker, command) = *object;
    link_add_strings(
        linker, &command, link_kit_path(linker, "libweft_region_runtime.a"), "-shared", "-s", "-pthread",
        "-Wl,--no-undefined,--gc-sections,--wrap=fopen,--wrap=_ZnwmSt11align_val_t",
        link_format(linker, "-Wl,--version-script=%s", link_kit_path(linker, "region_model.map")), "-o",
        library, NULL);
    /* The host may bring an older libstdc++, so the model has its own. Unloading frees that one's reserve for
       exceptions. */
    link_add_strings(linker, &command, "-static-libstdc++", "-Wl,-fini=_ZN9__gnu_cxx9__freeresEv", NULL);
    struct weft_writer *entry = link_buffer(linker);
    weft_put_string(entry,
                    link_format(linker, "%s%s", warnings, link_library_with_models(linker, extras, command)));
    const struct weft_writer *model = link_read(linker, library);
    weft_put_raw(entry, model->data, model->bytes);
    link_text(linker, entry);
    return entry;
}

void link_build_model(struct linker *linker, const struct link_circuit *circuit, struct link_region region,
                      struct weft_device_image *image) {
    struct weft_writer *key = link_cache_key(linker, linker->request->traced  ? "traced model"
                                                     : linker->request->quick ? "quick model"
                                                                              : "model");
    weft_put_string(key, link_text(linker, circuit->rtl));
    weft_put_string(key, link_text(linker, region.text));
    struct link_model_extras extras = link_open_extras(linker, image, key);
    struct weft_writer *model = link_cache_load(linker, key);
    if (!model) {
        model = build(linker, circuit, region, &extras);
        link_cache_store(linker, key, model);
    }
    struct weft_reader entry = {model->data, model->bytes, false};
    link_show_warnings(linker, weft_get_string(&entry));
    image->model = entry.next;
    image->model_bytes = entry.left;
    image->model_version = WEFT_ID_REGION;
}
