/* The table has a column for each shape, and a row for each part, resource and kernel. */
#include "cli/explore/report.h"

#include "base/size.h"
#include "cli/support/command.h"
#include "cli/support/json.h"

#include <inttypes.h>
#include <string.h>
#include <sys/param.h>

enum {
    JSON_VERSION = 1,
    GAP = 2,
};

static const char *const part_keys[WEFT_SHAPE_PARTS] = {"compute_units",   "lanes",
                                                        "warps",           "local_memory_bytes",
                                                        "cache_bytes",     "instruction_cache_bytes",
                                                        "hardware_double", "global_memory_bytes"};

static const struct resource {
    const char *label, *key;
    size_t offset;
} resources[] = {
    {"LUTs", "luts", offsetof(struct weft_area, luts)},
    {"flip-flops", "flip_flops", offsetof(struct weft_area, flip_flops)},
    {"DSPs", "dsps", offsetof(struct weft_area, dsps)},
    {"block RAMs", "block_rams", offsetof(struct weft_area, block_rams)},
};

static double amount_of(const struct weft_area *area, const struct resource *resource) {
    return *(const double *)((const char *)area + resource->offset);
}

static uint64_t total_cycles(const struct trial *trial) {
    uint64_t cycles = 0;
    WEFT_EACH (kernel, trial->stats.kernels)
        cycles += kernel->figures.cycles;
    return cycles;
}

/* Row by row, each with its label first. */
typedef WEFT_VECTOR(char *) cell_list;

__attribute__((format(printf, 2, 3))) static void add_cell(cell_list *cells, const char *format, ...) {
    struct weft_writer text = {0};
    va_list arguments;
    va_start(arguments, format);
    weft_vprint(&text, format, arguments);
    va_end(arguments);
    *APPEND(*cells) = need_text(&text);
}

static void add_heading(cell_list *cells, const trial_list *trials, const char *label) {
    add_cell(cells, "%s%s", cells->count ? "\n" : "", label);
    WEFT_EACH (trial, *trials)
        add_cell(cells, "%s", trial->name);
}

static void add_shapes(cell_list *cells, const trial_list *trials) {
    add_heading(cells, trials, "shape");
    for (int part = 0; part < WEFT_SHAPE_PARTS; part++) {
        add_cell(cells, "%s", weft_shape_parts[part].key);
        WEFT_EACH (trial, *trials) {
            if (weft_shape_parts[part].is_size)
                add_cell(cells, "%s", weft_size_format(trial->shape.parts[part]).text);
            else
                add_cell(cells, "%u", trial->shape.parts[part]);
        }
    }
    for (const struct resource *resource = resources; resource < resources + WEFT_COUNT(resources);
         resource++) {
        add_cell(cells, "%s", resource->label);
        WEFT_EACH (trial, *trials) {
            const struct weft_area *area = weft_shape_area(&trial->shape);
            if (area)
                add_cell(cells, "%.10g", amount_of(area, resource));
            else
                add_cell(cells, "-");
        }
    }
}

/* The first name after `previous` of a kernel that ran on any shape, or NULL. */
static const char *next_kernel(const trial_list *trials, const char *previous) {
    const char *next = NULL;
    WEFT_EACH (trial, *trials)
        WEFT_EACH (kernel, trial->stats.kernels)
            if (strcmp(kernel->name, previous) > 0 && (!next || strcmp(kernel->name, next) < 0))
                next = kernel->name;
    return next;
}

static void add_cycles(cell_list *cells, const trial_list *trials) {
    add_heading(cells, trials, "cycles");
    for (const char *name = ""; (name = next_kernel(trials, name));) {
        add_cell(cells, "%s", name);
        WEFT_EACH (trial, *trials) {
            const struct kernel_stats *kernel = stats_find(&trial->stats, name);
            if (kernel)
                add_cell(cells, "%" PRIu64, kernel->figures.cycles);
            else
                add_cell(cells, "-");
        }
    }
    add_cell(cells, "all kernels");
    WEFT_EACH (trial, *trials) {
        if (*trial->failure.text)
            add_cell(cells, "failed");
        else
            add_cell(cells, "%" PRIu64, total_cycles(trial));
    }
}

/* Counts the characters of UTF-8, but not the line feed that opens a later heading. */
static int width_of(const char *text) {
    int width = 0;
    for (; *text; text++)
        width += (*text & 0xc0) != 0x80 && *text != '\n';
    return width;
}

static void print_table(const trial_list *trials, bool have_run) {
    cell_list cells = {0};
    add_shapes(&cells, trials);
    if (have_run)
        add_cycles(&cells, trials);
    size_t columns = 1 + trials->count;
    int *widths = need_memory(calloc(columns, sizeof *widths));
    for (size_t i = 0; i < cells.count; i++)
        widths[i % columns] = MAX(widths[i % columns], width_of(cells.items[i]));
    for (size_t i = 0; i < cells.count; i++) {
        int spaces = widths[i % columns] - width_of(cells.items[i]);
        if (i % columns)
            printf("%*s%s%s", GAP + spaces, "", cells.items[i], (i + 1) % columns ? "" : "\n");
        else
            printf("%s%*s", cells.items[i], spaces, "");
        free(cells.items[i]);
    }
    free(widths);
    free(cells.items);
}

static json_t *area_as_json(const struct weft_area *area) {
    json_t *object = area ? json_object() : json_null();
    for (size_t i = 0; area && i < WEFT_COUNT(resources); i++) {
        double amount = amount_of(area, &resources[i]);
        json_int_t whole = (json_int_t)amount;
        json_object_set_new(object, resources[i].key,
                            (double)whole == amount ? json_integer(whole) : json_real(amount));
    }
    return object;
}

static void add_run_to_json(json_t *object, const struct trial *trial) {
    bool failed = *trial->failure.text;
    json_t *kernels = json_array();
    WEFT_EACH (kernel, trial->stats.kernels)
        json_array_append_new(kernels, json_pack("{so sI sI}", "name", json_from_text(kernel->name),
                                                 "launches", (json_int_t)kernel->launches, "cycles",
                                                 (json_int_t)kernel->figures.cycles));
    json_object_set_new(object, "ok", json_boolean(!failed));
    json_object_set_new(object, "cycles",
                        failed ? json_null() : json_integer((json_int_t)total_cycles(trial)));
    json_object_set_new(object, "kernels", kernels);
    if (failed) {
        json_object_set_new(object, "problem", json_from_text(trial->failure.text));
        json_object_set_new(object, "output",
                            json_from_text(trial->output.data ? (const char *)trial->output.data : ""));
    }
}

static void print_json(const trial_list *trials, bool have_run) {
    json_t *shapes = json_array();
    WEFT_EACH (trial, *trials) {
        json_t *object = json_pack("{so}", "shape", json_from_text(trial->name));
        for (int part = 0; part < WEFT_SHAPE_PARTS; part++)
            json_object_set_new(object, part_keys[part],
                                part == WEFT_SHAPE_DOUBLE ? json_boolean(trial->shape.parts[part])
                                                          : json_integer(trial->shape.parts[part]));
        json_object_set_new(object, "area", area_as_json(weft_shape_area(&trial->shape)));
        if (have_run)
            add_run_to_json(object, trial);
        json_array_append_new(shapes, object);
    }
    json_auto_t *document = json_pack("{si so}", "version", JSON_VERSION, "shapes", shapes);
    json_print(document);
}

void report_print(const trial_list *trials, bool have_run, bool as_json) {
    if (as_json)
        print_json(trials, have_run);
    else
        print_table(trials, have_run);
}
