/* Writes the sources for a card's build. A failure leaves those of an earlier link as they were. */
#include "base/folders.h"
#include "linker/elaborate/elaborate.h"
#include "linker/sources/sources.h"
#include "linker/tools/tools.h"
#include "linker/verilog/tokens.h"
#include "linker/write/write.h"

#include <unistd.h>

#define PARTS_FILE "weft_region_parts.sv"
/* Data files have the user's names, so the region's file lists those that a link wrote. */
#define WRITTEN_MARK "// Written with this file: "

struct card {
    struct linker *linker;
    link_outputs files;
    const char *earlier_region; /* the text of an earlier link's; NULL if there was none */
};

static const char *path_of(const struct card *card, const char *name) {
    return link_format(card->linker, "%s/%s", card->linker->request->card_folder, name);
}

static bool is_region(const void *head, size_t bytes) {
    return weft_opens_with(head, bytes, LINK_REGION_OPENING);
}

static bool is_source_list(const void *head, size_t bytes) {
    return weft_opens_with(head, bytes, PARTS_FILE "\n");
}

static bool is_nothing(const void *head, size_t bytes) {
    (void)head;
    return !bytes;
}

static _Noreturn void refuse(const struct card *card, const char *path) {
    link_fail(
        card->linker,
        "--card would overwrite %s, which is not as an earlier link left it; remove it, or choose another "
        "folder",
        path);
}

static void add(struct card *card, const char *name, const void *data, size_t bytes) {
    const char *path = path_of(card, name);
    WEFT_EACH(other, card->files)
        if (!strcmp(other->path, path))
            link_fail(card->linker, "--card writes a %s of its own; give the data file another name", name);
    *LINK_APPEND(card->linker, card->files) = (struct weft_file){path, data, bytes};
}

static void add_source(struct card *card, const char *name, const char *text, weft_recognizer *is_output) {
    if (is_output ? weft_holds_other_data(path_of(card, name), is_output)
                  : !card->earlier_region && weft_holds_other_data(path_of(card, name), is_nothing))
        refuse(card, path_of(card, name));
    add(card, name, text, strlen(text));
}

static const char *record_of(struct linker *linker, const void *data, size_t bytes) {
    uint64_t digest = 0;
    memcpy(&digest, weft_digest_of(data, bytes).bytes, sizeof digest);
    return link_format(linker, WRITTEN_MARK "data %016llx\n", (unsigned long long)digest);
}

static bool is_input(const struct card *card, const struct link_design *design, const char *path) {
    return link_lookup(&design->listed, link_name_of(link_locate(card->linker, design->archives, path).path));
}

/* A file of the user's that already holds the data is left alone. */
static void add_data(struct card *card, const struct link_design *design,
                     const struct weft_device_image_file *file, struct weft_writer *records) {
    struct linker *linker = card->linker;
    const char *path = path_of(card, file->name), *record = record_of(linker, file->data, file->bytes);
    if (weft_holds_other_data(path, is_nothing)) {
        const struct weft_writer *present = link_read(linker, path);
        const char *present_record = record_of(linker, present->data, present->bytes);
        bool is_own = card->earlier_region && strstr(card->earlier_region, present_record);
        if (!is_own && !strcmp(present_record, record))
            return;
        if (!is_own || (is_input(card, design, path) && strcmp(present_record, record) != 0))
            refuse(card, path);
    }
    weft_print(records, "%s", record);
    add(card, file->name, file->data, file->bytes);
}

/* Vivado has no use for the lines that name files, or for the empty ones. */
static const char *without_line_marks(struct linker *linker, const char *text) {
    struct weft_writer *out = link_buffer(linker);
    for (struct link_name line; link_next_line(&text, &line);) {
        size_t indent = strspn(line.start, " \t");
        if (indent < line.length && !link_starts_with(line.start + indent, LINK_LINE_MARK))
            weft_print(out, "%.*s\n", LINK_SHOW(line));
    }
    return link_text(linker, out);
}

/* Replaces each kernel's `rtl` with its text for synthesis. */
static struct link_circuit circuit_for_card(struct linker *linker, struct link_design *design) {
    WEFT_EACH(kernel, design->kernels) {
        const char *problem = NULL, *text = link_preprocess(linker, design, kernel, true, &problem);
        if (!text)
            link_fail_after_tool(linker, problem, "the sources could not be preprocessed for a card");
        if (!(kernel->rtl = link_drop_duplicates(linker, design, kernel, text, &problem)))
            link_fail(linker, "%s", problem);
    }
    return link_merge(linker, design);
}

link_outputs link_prepare_card(struct linker *linker, struct link_design *design,
                               struct weft_device_image *image) {
    struct card card = {.linker = linker};
    const char *region_path = path_of(&card, LINK_REGION_FILE);
    if (weft_holds_other_data(region_path, is_region))
        refuse(&card, region_path);
    if (!access(region_path, F_OK))
        card.earlier_region = link_text(linker, link_read(linker, region_path));
    add_source(&card, "weft_cores.tcl", link_cores_script(linker, design), NULL);
    struct link_circuit circuit = circuit_for_card(linker, design);
    struct weft_writer *region = link_write_card_region(linker, design, &circuit, image);
    add_source(&card, PARTS_FILE, link_text(linker, link_read(linker, link_kit_path(linker, PARTS_FILE))),
               NULL);
    add_source(&card, LINK_KERNELS_FILE, without_line_marks(linker, link_text(linker, circuit.rtl)), NULL);
    add_source(&card, "sources.txt", PARTS_FILE "\n" LINK_KERNELS_FILE "\n" LINK_REGION_FILE "\n",
               is_source_list);
    WEFT_EACH(file, circuit.data)
        add_data(&card, design, file, region);
    add(&card, LINK_REGION_FILE, link_text(linker, region), region->bytes);
    WEFT_EACH(file, card.files)
        if (link_lookup(&design->sources_by_path,
                        link_name_of(link_locate(linker, design->archives, file->path).path)))
            link_fail(linker, "--card would overwrite the input %s; choose another folder", file->path);
    return card.files;
}

void link_write_card(struct linker *linker, link_outputs files) {
    if (!files.count)
        return;
    weft_make_parents(link_format(linker, "%s/", linker->request->card_folder));
    struct weft_message error;
    if (!weft_write_files(files.items, files.count, &error))
        link_fail(linker, "%s", error.text);
}
