/* Modules that no source defines: the vendor's cores get models, and the rest are refused by name. */
#include "linker/elaborate/elaborate.h"
#include "linker/elaborate/parts.h"
#include "linker/read/read.h"
#include "linker/vendor/vendor.h"
#include "linker/verilog/tokens.h"

#define MISSING_MARK "Cannot find file containing module: '"

typedef WEFT_VECTOR(struct link_ip_core) core_list;

static const core_list *cores_in(struct linker *linker, struct link_design *design, const char *path) {
    core_list *cores = link_lookup(&design->cores_by_path, link_name_of(path));
    if (cores)
        return cores;
    cores = link_allocate(linker, sizeof *cores);
    link_strings files = link_has_extension(path, ".tcl") ? link_run_script(linker, path, false).cores
                                                          : (link_strings){&path, 1, 1};
    WEFT_EACH(file, files)
        *LINK_APPEND(linker, *cores) = link_read_xci(linker, *file, link_shown_path(linker, path));
    link_insert(linker, &design->cores_by_path, link_name_of(path), cores);
    return cores;
}

/* Only a file that has the name is read, so that another's faults do no harm. An .xci says more than a
 * script. */
static const struct link_ip_core *find_core(struct linker *linker, struct link_design *design,
                                            const struct link_kernel *kernel, const char *module) {
    const struct link_ip_core *best = NULL;
    unsigned best_score = 0;
    WEFT_EACH(input, design->inputs) {
        unsigned affinity = input->kind == LINK_CORE ? link_affinity(design, kernel, input->location) : 0;
        unsigned score = 2 * (affinity + !input->location.archive) + link_has_extension(input->path, ".xci");
        if (input->kind != LINK_CORE || score < 2 || score <= best_score ||
            !strstr(link_decode(linker, link_read(linker, input->path), input->path), module))
            continue;
        WEFT_EACH(core, *cores_in(linker, design, input->path)) {
            if (!strcmp(core->module, module)) {
                best = core;
                best_score = score;
            }
        }
    }
    return best;
}

void link_supply_cores(struct linker *linker, struct link_design *design, struct link_kernel *kernel,
                       link_names undefined) {
    struct weft_writer *models = link_buffer(linker);
    kernel->cores = (link_kernel_cores){0};
    WEFT_EACH(name, undefined) {
        struct link_kernel_core used = {.module = link_format(linker, "%.*s", LINK_SHOW(*name))};
        used.description = find_core(linker, design, kernel, used.module);
        if (!used.description && link_vendor_library(linker, used.module))
            continue;
        const char *model = used.description
                                ? link_ip_core_model(linker, used.description, kernel->rtl, &used.refusal)
                                : link_vendor_stand_in(linker, used.module, kernel->rtl);
        if (model)
            weft_print(models, "\n" LINK_LINE_MARK "1 \"" LINK_KIT "/vendor/%s\" 0\n%s", used.module, model);
        if (model || used.description)
            *LINK_APPEND(linker, kernel->cores) = used;
    }
    if (models->bytes)
        kernel->rtl = link_format(linker, "%s%s", kernel->rtl, link_text(linker, models));
}

const char *link_cores_script(struct linker *linker, const struct link_design *design) {
    struct weft_writer *script = link_buffer(linker);
    struct link_table scripts = {0};
    WEFT_EACH(kernel, design->kernels) {
        WEFT_EACH(core, kernel->cores) {
            if (!core->description)
                link_fail(
                    linker,
                    "kernel %s: a card needs the real %s; give the .xci or the script that describes it",
                    kernel->name, core->module);
            const char *commands = link_ip_core_script(linker, core->description);
            if (link_insert(linker, &scripts, link_name_of(core->module), commands))
                weft_print(script, "%s", commands);
            else if (strcmp(link_lookup(&scripts, link_name_of(core->module)), commands) != 0)
                link_fail(linker,
                          "two kernels have different cores named %s, which a card cannot hold; rename one",
                          core->module);
        }
    }
    return link_text(linker, script);
}

static const char *why_missing(struct linker *linker, const struct link_kernel *kernel,
                               struct link_name name) {
    WEFT_EACH(core, kernel->cores)
        if (core->refusal && link_same_names(link_name_of(core->module), name))
            return core->refusal;
    return link_format(
        linker, "module %.*s is missing: add its source, or for vendor IP its .xci or a Verilog model of it",
        LINK_SHOW(name));
}

static void warn_of_unusable_files(struct linker *linker, const struct link_design *design) {
    WEFT_EACH(file, design->unusable)
        link_warn(linker, "%s is %s, which cannot be linked", *file,
                  strcasestr(*file, ".vhd") ? "encrypted VHDL" : "vendor IP");
}

void link_refuse_missing(struct linker *linker, const struct link_design *design,
                         const struct link_kernel *kernel, const char *output) {
    if (strstr(output, "Specified --top-module") || strstr(output, "No top level module")) {
        warn_of_unusable_files(linker, design);
        link_fail(linker, "kernel %s: none of the sources defines its module, %s", kernel->name,
                  kernel->module);
    }
    struct link_table named = {0};
    const char *errors = "";
    for (struct link_name line; link_next_line(&output, &line);) {
        const char *mark = memmem(line.start, line.length, MISSING_MARK, strlen(MISSING_MARK));
        if (!mark)
            continue;
        const char *place = line.start + strcspn(line.start, " ") + 1, *name = mark + strlen(MISSING_MARK);
        struct link_name module = {name, strcspn(name, "'")};
        if (link_set_add(linker, &named, module))
            errors = link_format(linker, "%s%s%.*s%s", errors, *errors ? "\nerror: " : "",
                                 (int)(mark - place), place, why_missing(linker, kernel, module));
    }
    if (!named.count)
        return;
    warn_of_unusable_files(linker, design);
    link_fail(linker, "%s", errors);
}
