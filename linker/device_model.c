/* Repeats the build of a built-in model with other parameters. sim/DeviceKit.cmake has left its sources in
   the kit, with Verilator's options in MODEL.f, the compiler's in MODEL.flags, and the shim in MODEL.cpp. */
#include "linker/device_model.h"

#include "base/clock.h"
#include "base/paths.h"
#include "base/settings.h"
#include "linker/tools/tools.h"

#include <stdlib.h>
#include <unistd.h>

#define KIT "device"

enum {
    RETRY_MICROSECONDS = 100000
};

static const char *recipe(struct linker *linker, const struct weft_model_build *build, const char *suffix) {
    return link_format(linker, KIT "/%s%s", build->watching ? "weft_watch_model" : "weft_model", suffix);
}

static void require_success(struct linker *linker, struct link_process *process) {
    link_require_success(linker, process, "the device's RTL could not be compiled in this shape");
}

static void verilate(struct linker *linker, const struct weft_model_build *build) {
    link_strings command = {0};
    link_add_strings(linker, &command, WEFT_VERILATOR, "--Mdir", "model", "-f", recipe(linker, build, ".f"),
                     NULL);
    for (int part = 0; part < WEFT_SHAPE_RTL_PARTS; part++)
        *LINK_APPEND(linker, command) =
            link_format(linker, "-G%s=%u", weft_shape_parts[part].parameter, build->shape.parts[part]);
    require_success(linker, link_start(linker, command, linker->scratch.path));
}

/* Returns the name of a new file, which includes either the code that runs once or that of every cycle. */
static const char *gather(struct linker *linker, bool runs_once) {
    const char *name = runs_once ? "slow.cpp" : "fast.cpp";
    struct weft_writer *unit = link_buffer(linker);
    if (runs_once)
        weft_print(unit, "#include \"sim/model/checked_strdup.h\"\n");
    link_strings paths = link_verilated_sources(linker);
    WEFT_EACH(path, paths)
        if (link_runs_once(*path) == runs_once)
            weft_print(unit, "#include \"%s\"\n", basename(*path));
    link_write_text(linker, name, link_text(linker, unit));
    return name;
}

/* With no `level`, the recipe's holds. */
static struct link_process *compile(struct linker *linker, const struct weft_model_build *build,
                                    const char *source, const char *object, const char *level) {
    link_strings command = link_compiler(linker);
    link_add_strings(linker, &command, link_format(linker, "@%s", recipe(linker, build, ".flags")), "-I", KIT,
                     "-c", source, "-o", object, level, NULL);
    return link_start(linker, command, linker->scratch.path);
}

static struct weft_writer *build_library(struct linker *linker, const struct weft_model_build *build) {
    build->on_step("step 1 of 2, Verilator");
    verilate(linker, build);
    build->on_step("step 2 of 2, the C++ compiler");
    struct link_process *fast = compile(linker, build, gather(linker, false), "fast.o", NULL);
    require_success(linker, compile(linker, build, recipe(linker, build, ".cpp"), "shim.o", NULL));
    require_success(linker, compile(linker, build, gather(linker, true), "slow.o", "-O0"));
    require_success(linker, fast);

    link_strings command = link_compiler(linker);
    link_add_strings(linker, &command, "fast.o", "slow.o", "shim.o", KIT "/libweft_verilated_guest.a",
                     "-shared", "-s", "-pthread", "-static-libstdc++",
                     "-Wl,--no-undefined,--gc-sections,--version-script=" KIT "/model.map", "-o", "model.so",
                     NULL);
    if (build->watching)
        *LINK_APPEND(linker, command) = link_own_path(linker, WEFT_WATCHER_PATH);
    require_success(linker, link_start(linker, command, linker->scratch.path));
    return link_read(linker, link_path(linker, "model.so"));
}

/* The process that has the claim may have been stopped, so after a while this one builds all the same. */
static void await_turn(struct linker *linker, const struct weft_model_build *build, struct weft_writer *key) {
    if (link_cache_claim(linker, key))
        return;
    build->on_step("waiting for another process that is building it");
    double deadline = weft_host_seconds() + (double)weft_setting_number(WEFT_SETTING_COMPILE_SECONDS);
    while (!link_cache_claim(linker, key) && weft_host_seconds() < deadline)
        usleep(RETRY_MICROSECONDS);
}

static void find_or_build(struct linker *linker, void *context) {
    struct weft_model_build *build = context;
    link_open_workspace(linker);
    link_add_kit(linker, WEFT_DEVICE_KIT_PATH, KIT);
    struct weft_writer *key = link_cache_key(linker, recipe(linker, build, ""));
    weft_put_string(key, link_text(linker, link_read(linker, link_path(linker, KIT "/digest"))));
    weft_put_raw(key, build->shape.parts, WEFT_SHAPE_RTL_PARTS * sizeof *build->shape.parts);

    struct weft_writer *library = link_cache_load(linker, key);
    if (!library) {
        await_turn(linker, build, key);
        library = link_cache_load(linker, key);
    }
    build->is_cached = library;
    if (!library) {
        library = build_library(linker, build);
        build->is_cached = link_cache_store(linker, key, library);
    }
    build->library = *library;
    *library = (struct weft_writer){0};
}

bool weft_build_device_model(struct weft_model_build *build) {
    struct linker linker = {.log = &build->log};
    return link_run(&linker, find_or_build, build);
}
