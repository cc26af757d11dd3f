/* Says what became of each hint. Most are judged here, from the finished pipelines. */
#include "compiler/hls/schedule/pace.h"
#include "compiler/hls/write/write.h"

static void judge_interval(struct pipeline *pipeline, const struct hint *hint, struct pace pace) {
    if (!pace.interval)
        decline(pipeline, hint, format_text("its iterations do not overlap, because of %s", pace.limit));
    else if (hint->values[0] && pace.interval > hint->values[0])
        decline(pipeline, hint, format_text("the interval is %u, limited by %s", pace.interval, pace.limit));
    else if (!pipeline->is_task && pace.interval < hint->values[0])
        decline(pipeline, hint, format_text("a range's warps enter the loop every %u cycles", pace.interval));
    else
        honour(pipeline, hint, format_text("the interval is %u", pace.interval));
}

static bool has_verdict(const struct pipeline *pipeline, const struct hint *hint) {
    const struct verdict *verdict = pipeline->verdicts;
    while (verdict && verdict->hint != hint)
        verdict = verdict->earlier;
    return verdict;
}

static void judge_loop(struct pipeline *pipeline, const struct pipeline_loop *loop, struct pace pace) {
    EACH (struct hint, hint, loop->hints) {
        if (hint->kind == HINT_INTERVAL)
            judge_interval(pipeline, hint, pace);
        else if (hint->kind == HINT_UNROLL)
            decline(pipeline, hint, "the number of its iterations is not a constant");
        else if (!pipeline->is_task)
            decline(pipeline, hint,
                    "a range's work-items overlap in a loop, and each runs its own iterations in turn");
        else if (hint->kind == HINT_INDEPENDENT && !loop->pipelined)
            decline(pipeline, hint, format_text("its iterations do not overlap, because of %s", pace.limit));
        else if (!has_verdict(pipeline, hint))
            honour(pipeline, hint,
                   pace.interval ? format_text("the interval is %u", pace.interval)
                                 : "its iterations run one at a time");
    }
}

static void judge_kernel(struct pipeline *pipeline) {
    struct list hints = hints_of(pipeline->function);
    EACH (struct hint, hint, hints) {
        if (hint->kind == HINT_UNITS && !pipeline->is_autorun && hint->values[0] > pipeline->lanes)
            decline(pipeline, hint,
                    pipeline->is_task
                        ? "a launch of a single work-item could use only one"
                        : format_text("the pipeline has %u lanes, and can have no more", pipeline->lanes));
        else if (hint->kind == HINT_UNITS && !pipeline->is_autorun)
            honour(pipeline, hint, format_text("as lanes of one pipeline, which has %u", pipeline->lanes));
        else if (hint->kind != HINT_IGNORED && hint->kind != HINT_DATAFLOW && !has_verdict(pipeline, hint))
            honour(pipeline, hint, NULL);
    }
    EACH (struct process, process, pipeline->processes)
        if (process == first_of(*process->siblings))
            honour(pipeline, process->hint,
                   format_text("%zu process%s, from line %u", process->siblings->count,
                               process->siblings->count > 1 ? "es" : "", process->location.line));
    EACH (struct memory, end, pipeline->streams) {
        hints = hints_of(end->origin);
        EACH (struct hint, hint, hints)
            if (hint->kind == HINT_DEPTH)
                honour(pipeline, hint, NULL);
    }
    const struct pace *paces = find_paces(pipeline);
    EACH (struct pipeline_loop, loop, pipeline->loops)
        judge_loop(pipeline, loop, paces[loop->id]);
}

/* For a hint whose subject no pipeline has any more. */
static const char *default_verdict(const struct hint *hint) {
    switch (hint->kind) {
    case HINT_IGNORED:
        return format_text("has no effect: %s", hint->word);
    case HINT_FOLLOWED:
        return format_text("is honoured: %s", hint->word);
    case HINT_UNROLL:
    case HINT_REGISTERS:
        return "is honoured";
    case HINT_RAM:
    case HINT_BANKS:
        return "has no effect: the optimiser has put the array in registers, split it up, or removed it";
    case HINT_DEPTH:
        return "has no effect: no kernel uses the channel";
    case HINT_DATAFLOW:
        return "has no effect: the function calls no other, or is not used";
    default:
        return is_about_a_function(hint->kind) ? "has no effect: it is not on a kernel"
                                               : "has no effect: the loop is unrolled, or is not used";
    }
}

static void write_verdict(struct weft_writer *out, const struct hint *hint, const char *text,
                          void **written) {
    const char *line = format_text("  %s:%u: %s %s\n", hint->file, hint->line, hint->spelling, text);
    if (add_name(written, line))
        append_text(out, "%s", line);
}

void write_verdicts(struct weft_writer *out, struct list hints, struct list pipelines) {
    struct map verdicts = {0};
    EACH (struct hint, hint, hints)
        map_set(&verdicts, hint, (size_t)allocate(1, sizeof(struct list)));
    EACH (struct pipeline, pipeline, pipelines) {
        struct pipeline judged = *pipeline;
        judge_kernel(&judged);
        for (const struct verdict *verdict = judged.verdicts; verdict; verdict = verdict->earlier)
            list_add((struct list *)map_get(&verdicts, verdict->hint), verdict);
    }
    void *written = NULL;
    EACH (struct hint, hint, hints) {
        const struct list *found = (const struct list *)map_get(&verdicts, hint);
        if (!found->count)
            write_verdict(out, hint, default_verdict(hint), &written);
        EACH (struct verdict, verdict, *found)
            write_verdict(out, hint,
                          format_text("is %shonoured%s%s", verdict->is_honoured ? "" : "not ",
                                      verdict->text ? ": " : "", verdict->text ? verdict->text : ""),
                          &written);
    }
}
