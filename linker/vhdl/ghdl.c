/* Has GHDL synthesize an entity, as VHDL-2008 or else as VHDL-93. */
#include "linker/tools/tools.h"
#include "linker/vhdl/entities.h"

enum {
    MOST_ERRORS = 20
};

struct run {
    bool succeeded;
    const char *output, *messages;
};

static struct run run_ghdl(struct linker *linker, const char *standard, bool as_verilog, vhdl_files files,
                           link_strings staged) {
    link_strings command = {0};
    link_add_strings(
        linker, &command, "/usr/bin/env", "ghdl", "--synth", standard, "-frelaxed", "-fsynopsys",
        "-fexplicit", "-C", "-fno-caret-diagnostics", "--no-assert-cover", "--latches",
        link_format(linker, "--workdir=%s", link_path(linker, "vhdl")),
        /* Without -de, it expands indexing and rotation into plainer gates, and gets some wrong. */
        as_verilog ? "--out=verilog" : "--out=dump", as_verilog ? NULL : "-de", NULL);
    WEFT_EACH(word, staged)
        *LINK_APPEND(linker, command) = *word;
    /* The VHDL may read files by relative paths. */
    struct link_process *process = link_start(linker, command, NULL);
    struct run run = {0};
    run.succeeded = link_wait(linker, process, &run.messages);
    run.messages = vhdl_restore_names(linker, files, run.messages);
    run.output = vhdl_restore_names(linker, files, link_standard_output(linker, process));
    return run;
}

static link_strings errors_of(struct linker *linker, struct run run) {
    link_strings errors = {0};
    const char *rest =
        link_format(linker, "%s\n%s", run.messages, strstr(run.output, "GHDL Bug") ? run.output : "");
    bool has_crashed = false;
    for (struct link_name line; errors.count < MOST_ERRORS && link_next_line(&rest, &line);) {
        const char *text = link_format(linker, "%.*s", LINK_SHOW(line));
        has_crashed |= strstr(text, "GHDL Bug") != NULL;
        if (has_crashed && link_starts_with(text, "raised "))
            *LINK_APPEND(linker, errors) = link_format(linker, "GHDL itself failed: %s", text);
        else if (!has_crashed && *text && *text != ' ' && !strstr(text, ":warning:") &&
                 !strstr(text, ":note:"))
            *LINK_APPEND(linker, errors) = text;
    }
    return errors;
}

static _Noreturn void explain(struct linker *linker, const char *entity, struct run newer, struct run older) {
    link_strings errors = errors_of(linker, newer), older_errors = errors_of(linker, older);
    WEFT_EACH(error, errors)
        weft_print(linker->log, "%s\n", *error);
    if (older_errors.count && !link_contains(errors, older_errors.items[0]) &&
        !strstr(older_errors.items[0], "VHDL 2008") && !strstr(older_errors.items[0], "vhdl08"))
        link_note(linker, "that is as VHDL-2008; as VHDL-93, the first error is %s", older_errors.items[0]);
    link_fail(linker, "GHDL could not synthesize the entity %s", entity);
}

/* Only those that the VHDL itself gives. */
static void show_warnings(struct linker *linker, const char *messages) {
    for (struct link_name line; link_next_line(&messages, &line);) {
        const char *text = link_format(linker, "%.*s", LINK_SHOW(line));
        if (strstr(text, "(assertion warning)") || strstr(text, "(report warning)"))
            link_warn(linker, "%s", text);
    }
}

/* The form of its netlist, and the faults in it that Weft mends, are those of one release. */
static void require_ghdl(struct linker *linker, const char *file) {
    link_strings command = {0};
    link_add_strings(linker, &command, "/usr/bin/env", "ghdl", "--version", NULL);
    struct link_process *process = link_start(linker, command, NULL);
    const char *messages = NULL;
    if (!link_wait(linker, process, &messages))
        link_fail(linker,
                  "%s is VHDL, which needs GHDL, and there is no ghdl in PATH; install the package ghdl",
                  file);
    const char *version = link_standard_output(linker, process);
    if (!link_starts_with(version, "GHDL 2.0"))
        link_fail(linker, "%s is VHDL, which needs GHDL 2.0, but the ghdl in PATH is %.*s", file,
                  (int)strcspn(version, "(\n"), version);
}

vhdl_modules vhdl_synthesize(struct linker *linker, const char *entity, vhdl_files files,
                             link_strings staged) {
    require_ghdl(linker, files.items[0]->shown);
    const char *standard = "--std=08";
    struct run newer = run_ghdl(linker, standard, false, files, staged), run = newer;
    if (!run.succeeded)
        run = run_ghdl(linker, standard = "--std=93c", false, files, staged);
    if (!run.succeeded)
        explain(linker, entity, newer, run);
    show_warnings(linker, run.messages);
    vhdl_modules modules = vhdl_read_netlist(linker, run.output);
    if (vhdl_passes_parameters(modules)) {
        run = run_ghdl(linker, standard, true, files, staged);
        if (!run.succeeded)
            explain(linker, entity, run, run);
        vhdl_read_passed_values(linker, modules, run.output);
    }
    return modules;
}
