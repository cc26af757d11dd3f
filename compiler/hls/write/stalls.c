/* Writes the counters behind `weft exec --profile`. Like the assertions, they are only in simulation. At a
   launch's end, each place prints a line as formats/stall_line.h describes. */
#include "compiler/hls/write/registers.h"
#include "compiler/hls/write/sections.h"
#include "formats/stall_line.h"

#include <string.h>

struct counters {
    const char *source;
    struct weft_writer counting, printing;
    unsigned count;
};

static const char *as_literal(const char *text) {
    struct weft_writer literal = {0};
    append_text(&literal, "%s", "");
    for (const unsigned char *letter = (const unsigned char *)text; *letter; letter++)
        append_text(&literal,
                    *letter < ' '                               ? "?"
                    : *letter > '~' || strchr("\"\\`", *letter) ? "\\%03o"
                                                                : "%c",
                    *letter);
    return (const char *)literal.data;
}

/* A card knows its pipelines by their text, which must not depend on where the source came from. */
static const char *file_name(const struct counters *counters, struct location location) {
    const char *name = basename(location.file);
    return counters->source && !strcmp(name, basename(counters->source)) ? "<source>" : name;
}

static void count(struct counters *counters, struct location location, const char *subject,
                  const char *is_held, const char *awaits) {
    unsigned index = counters->count++;
    append_text(&counters->counting,
                "    if (%2$s) held_cycles[%1$u] <= held_cycles[%1$u] + 1;\n    if (%3$s) "
                "awaiting_cycles[%1$u] <= awaiting_cycles[%1$u] + 1;\n",
                index, is_held, awaits);
    append_text(
        &counters->printing,
        "      $display(\"" WEFT_STALL_MARK
        "%%m %%0d %%0d %2$u %%s\\t%%s\", held_cycles[%1$u], awaiting_cycles[%1$u],\n"
        "               \"%3$s\", \"%4$s\");\n      {held_cycles[%1$u], awaiting_cycles[%1$u]} <= '0;\n",
        index, location.line, as_literal(subject), as_literal(file_name(counters, location)));
}

static const char *subject_of(const struct pipeline *pipeline, const struct access *access) {
    unsigned argument = access->buffers ? __builtin_ctzll(access->buffers) : 0;
    bool is_named = access->memory->kind == MEMORY_GLOBAL && __builtin_popcountll(access->buffers) == 1 &&
                    argument < pipeline->kernel->argument_count;
    return is_named ? pipeline->kernel->arguments[argument].name : access->memory->name;
}

/* A request is held while the port serves another, and while the memory does not take it. */
static void count_request(struct counters *counters, const struct pipeline *pipeline,
                          const struct request *request) {
    const struct node *leader = leader_of(request);
    count(counters, leader->location, subject_of(pipeline, &leader->access),
          format_text(
              "%1$s_is_held || (%2$s_valid && !%2$s_ready && %2$s_tag[$bits(%2$s_tag)-1:TokenBits] == %3$u)",
              request_name(request), request->port->name, request->index),
          format_text("%s_awaits", request_name(request)));
}

static void count_loop(struct counters *counters, const struct pipeline_loop *loop) {
    EACH (struct head, head, loop->heads)
        if (head->waits)
            count(counters, head->location, head->stream->name,
                  format_text("loop%1$u_entered && loop%1$u_due && !%2$s_tvalid", loop->id,
                              stream_port(head->stream)),
                  "1'b0");
    const char *is_full = NULL;
    for (unsigned i = 0; loop->pipelined && i < loop->first->segment_count; i++)
        if (loop->first->segments[i].exclusion.most)
            is_full =
                format_text("%s || !segment%u_room", is_full ? is_full : "1'b0", loop->first->segments[i].id);
    if (loop->needs_distinct_buffers)
        is_full =
            format_text("%1$s || (buffers_alias && loop%2$u_running)", is_full ? is_full : "1'b0", loop->id);
    if (is_full)
        count(counters, loop->location, "an earlier iteration", is_full, "1'b0");
}

void write_stall_counters(struct module *module, const char *source) {
    const struct pipeline *pipeline = module->pipeline;
    struct counters counters = {.source = source};
    if (!has_size_words(pipeline))
        return;
    EACH (struct port, port, pipeline->ports)
        EACH (struct request, request, port->requests)
            count_request(&counters, pipeline, request);
    EACH (struct pipeline_loop, loop, pipeline->loops)
        count_loop(&counters, loop);
    if (counters.count)
        append_text(&module->body,
                    "\n`ifndef SYNTHESIS\n  longint held_cycles[%1$u] = '{default: 0}, awaiting_cycles[%1$u] "
                    "= '{default: 0};\n"
                    "  always @(posedge ap_clk) if (registers[%2$u][1] && !reset && (busy || ended)) "
                    "begin\n%3$s    if (ended) begin\n%4$s    end\n  end\n`endif\n",
                    counters.count, checking_word(pipeline), (char *)counters.counting.data,
                    (char *)counters.printing.data);
}
