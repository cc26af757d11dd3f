/* Writes the instances that move tokens: the dispatcher, segments, loops and barriers. */
#include "compiler/hls/write/sections.h"

struct stream {
    const char *valid, *token;
};

static struct stream declare_stream(struct module *module, const char *name) {
    declare(module, "logic %s_valid;\n  token_t %s_token;", name, name);
    return (struct stream){format_text("%s_valid", name), format_text("%s_token", name)};
}

static struct stream write_barrier(struct module *module, struct stream in, const char *name,
                                   const char *vote) {
    struct stream out = declare_stream(module, name);
    declare(module, "logic %s_vote;", name);
    put_instance(&module->body, 2,
                 "barrier #(.TokenBits(TokenBits), .SlotBits(SlotBits), .WarpBits(WarpBits)) %s;"
                 "last_warp_i(last_warp);valid_i(%s);token_i(%s);slot_i(slot_of[%s]);vote_i(%s);valid_o(%s);"
                 "token_o(%s);vote_o(%s_vote)",
                 name, in.valid, in.token, in.token, vote, out.valid, out.token, name);
    return out;
}

static struct stream enter_loop(struct module *module, struct stream in, const struct pipeline_loop *loop) {
    const char *name = format_text("loop%u", loop->id);
    struct stream out = declare_stream(module, name);
    declare(module, "logic %s_first;\n  logic %s_again[Lanes];", name, name);
    if (loop->pipelined) {
        const struct segment *first = loop->first->segments, *last = first + loop->first->segment_count - 1;
        declare(module, "logic %s_exit;", name);
        put_instance(&module->body, 2,
                     "iterator #(.TokenBits(TokenBits), .Interval(%u)) %s;enter_i(%s);one_at_a_time_i(%s);"
                     "deciding_i(segment%u_valid[%u]);again_i(%s_again[0]);finished_i(segment%u_valid[%u]);"
                     "valid_o(%s);token_o(%s);first_o(%s_first);exit_o(%s_exit)",
                     loop->interval, name, in.valid, loop->needs_distinct_buffers ? "buffers_alias" : "1'b0",
                     first->id, loop->again->time.stage, name, last->id, last->stages, out.valid, out.token,
                     name, name);
        return out;
    }
    struct stream back = declare_stream(module, format_text("%s_back", name));
    put_instance(&module->body, 2,
                 "loop #(.TokenBits(TokenBits)) %s;valid_i(%s);token_i(%s);again_i(%s);again_token_i(%s);"
                 "valid_o(%s);token_o(%s);first_o(%s_first)",
                 name, in.valid, in.token, back.valid, back.token, out.valid, out.token, name);
    return out;
}

/* With a barrier in the loop, a whole group goes round while any of its work-items wants to. */
static struct stream leave_loop(struct module *module, struct stream in, const struct pipeline_loop *loop) {
    if (loop->pipelined)
        return (struct stream){format_text("loop%u_exit", loop->id), "token_t'(0)"};
    struct weft_writer any = {0};
    for (unsigned lane = 0; lane < module->pipeline->lanes; lane++)
        append_text(&any, "%sloop%u_again[%u]", lane ? " || " : "", loop->id, lane);
    const char *again = format_text("(%s)", (char *)any.data);
    if (loop->has_barrier) {
        in = write_barrier(module, in, format_text("loop%u_end", loop->id), (char *)any.data);
        again = format_text("loop%u_end_vote", loop->id);
    }
    append_text(&module->body, "  assign loop%u_back_valid = %s && %s;\n  assign loop%u_back_token = %s;\n",
                loop->id, in.valid, again, loop->id, in.token);
    return (struct stream){format_text("%s && !%s", in.valid, again), in.token};
}

static struct stream write_window(struct module *module, struct stream in,
                                  const struct hyperblock *hyperblock) {
    const struct segment *last = &hyperblock->segments[hyperblock->segment_count - 1];
    const char *name = format_text("window%u", hyperblock->segments->id);
    struct stream out = declare_stream(module, name);
    put_instance(&module->body, 2,
                 "window #(.TokenBits(TokenBits), .WindowBits(%u)) %s;valid_i(%s);token_i(%s);"
                 "leaves_i(segment%u_valid[%u]);leaving_i(segment%u_token[%u][%u:0]);valid_o(%s);token_o(%s)",
                 hyperblock->window_bits, name, in.valid, in.token, last->id, last->stages, last->id,
                 last->stages, hyperblock->window_bits - 1, out.valid, out.token);
    return out;
}

static struct stream write_segment(struct module *module, struct stream in, const struct segment *segment) {
    unsigned id = segment->id, stages = segment->stages;
    declare(module, "logic [%u:0] segment%u_valid;\n  token_t [%u:0] segment%u_token;", stages, id, stages,
            id);
    put_instance(&module->body, 2,
                 "stages #(.TokenBits(TokenBits), .Stages(%u)) segment%u;valid_i(%s);token_i(%s);"
                 "valid_o(segment%u_valid);token_o(segment%u_token)",
                 stages, id, in.valid, in.token, id, id);
    return (struct stream){format_text("segment%u_valid[%u]", id, stages),
                           format_text("segment%u_token[%u]", id, stages)};
}

static void write_access(struct module *module, struct stream in, const struct node *node, const char *join) {
    const char *name = node_name(node), *port = node->access.port->name;
    unsigned index = node->access.index;
    declare(module, "logic [Lanes-1:0] %s_lanes;\n  token_t %s_token;", name, name);
    put_instance(&module->body, 2,
                 "access #(.TokenBits(TokenBits)) %s_access;valid_i(%s);token_i(%s);token_o(%s_token);"
                 "wanted_i(%s_lanes != '0);request_o(%s_requests[%u]);grant_i(%s_chooses && %s_choice == %u);"
                 "answer_i(%s_done && %s_answered == %u);complete_o(%s_complete);leave_i(%s_leave)",
                 name, in.valid, in.token, name, name, port, index, port, port, index, port, port, index,
                 name, join);
    append_text(&module->body, "  assign %s_tokens[%u] = %s_token;\n", port, index, name);
}

static struct stream write_join(struct module *module, struct stream in, const struct segment *segment,
                                unsigned interval) {
    const char *name = format_text("join%u", segment->id);
    struct stream out = declare_stream(module, name);
    struct weft_writer all = {0};
    EACH (struct node, node, segment->accesses) {
        declare(module, "logic %s_complete;", node_name(node));
        write_access(module, in, node, name);
        append_text(&all, "%s%s_complete", all.bytes ? " &&\n      " : "", node_name(node));
    }
    declare(module, "logic %s_complete, %s_leave;", name, name);
    append_text(&module->body, "  assign %s_complete = %s;\n", name, all.bytes ? (char *)all.data : "1'b1");
    put_instance(&module->body, 2,
                 "join #(.TokenBits(TokenBits), .Interval(%u)) %s;valid_i(%s);token_i(%s);"
                 "complete_i(%s_complete);leave_o(%s_leave);valid_o(%s);token_o(%s)",
                 interval, name, in.valid, in.token, name, name, out.valid, out.token);
    return out;
}

static void write_dispatcher(struct module *module, struct stream first, struct stream last) {
    const struct pipeline *pipeline = module->pipeline;
    declare(module, "logic [Lanes-1:0] active;\n  logic [Lanes-1:0][2:0][7:0] local_id;\n"
                    "  logic [2:0][31:0] group_id, group_start;");
    declare(module, "logic [SlotBits-1:0] slot, slot_of[Tokens];\n  logic [WarpBits-1:0] last_warp;");
    append_text(&module->body, "\n  // Work-items get their tokens here, and give them back.\n");
    put_instance(
        &module->body, 2,
        "dispatcher #(\n      .Lanes(Lanes), .TokenBits(TokenBits), .Tokens(%s), .SlotBits(SlotBits), "
        ".WarpBits(WarpBits), .Shared(1'b%d)\n  ) dispatcher;start_i(launch);"
        "local_size_i(local_size);group_count_i(group_count);global_offset_i(global_offset);"
        "busy_o(busy);valid_o(%s);token_o(%s);slot_o(slot);active_o(active);local_id_o(local_id);"
        "group_id_o(group_id);group_start_o(group_start);last_warp_o(last_warp);retire_i(%s);"
        "retired_token_i(%s);retired_slot_i(slot_of[%s])",
        pipeline->is_task ? "1" : "Tokens", shares_group_state(pipeline), first.valid, first.token,
        last.valid, last.token, last.token);
    append_text(&module->body, "  always_ff @(posedge ap_clk) if (%s) slot_of[%s] <= slot;\n", first.valid,
                first.token);
}

void write_flow(struct module *module) {
    struct stream first = declare_stream(module, "dispatched"), stream = first;
    const struct hyperblock *before = NULL;
    EACH (struct hyperblock, hyperblock, module->pipeline->hyperblocks) {
        static const char *const titles[] = {"The start", "The barrier", "The loop", "After the loop"};
        append_text(&module->body, "\n  // %s, on line %u.\n", titles[hyperblock->entrance],
                    hyperblock->location.line);
        if (hyperblock->entrance == FROM_BARRIER)
            stream =
                write_barrier(module, stream, format_text("barrier%u", hyperblock->segments->id), "1'b0");
        else if (hyperblock->entrance == INTO_LOOP)
            stream = enter_loop(module, stream, hyperblock->loop);
        else if (hyperblock->entrance == OUT_OF_LOOP && before)
            stream = leave_loop(module, stream, before->loop);
        if (hyperblock->window_bits)
            stream = write_window(module, stream, hyperblock);
        for (unsigned i = 0; i < hyperblock->segment_count; i++) {
            if (i)
                stream = write_join(module, stream, &hyperblock->segments[i - 1],
                                    is_pipelined(hyperblock) ? hyperblock->loop->interval : 1);
            stream = write_segment(module, stream, &hyperblock->segments[i]);
        }
        before = hyperblock;
    }
    write_dispatcher(module, first, stream);
}
