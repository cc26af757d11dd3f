/* Writes the region's ways to memory. Each channel has an arbiter: the first leads to the device, and each
   other to an AXI master of the region's own. */
#include "linker/write/region_parts.h"

#include <sys/param.h>

enum {
    MOST_SOURCES = 256 /* as source_t counts */
};

void link_open_channels(struct region *region) {
    region->channels =
        link_allocate(region->linker, region->design->wiring.channels * sizeof *region->channels);
}

size_t link_add_source(struct region *region, uint32_t channel) {
    if (region->channels[channel].sources == MOST_SOURCES)
        link_fail(region->linker, "the kernels have more than %d AXI masters on one bank", MOST_SOURCES / 2);
    return region->channels[channel].sources++;
}

const char *link_memory_of(const struct region *region, uint32_t channel) {
    return channel ? link_format(region->linker, "memory%u", channel) : "device.memory";
}

const char *link_answer_data(const struct region *region, uint32_t channel) {
    return channel ? link_format(region->linker, "answer_data%u", channel) : "device.answer_data";
}

void link_emit_traffic(struct region *region, bool has_atomics) {
    struct linker *linker = region->linker;
    const char *issued = "16'd0", *answered = "16'd0", *acked = "16'd0", *error = "1'b0";
    for (uint32_t i = 0; i < region->design->wiring.channels; i++) {
        struct region_channel *channel = &region->channels[i];
        if (channel->sources == channel->first_of_slot)
            continue;
        const char *own = link_format(linker, "%u[%zu+:%zu]", i, channel->first_of_slot,
                                      channel->sources - channel->first_of_slot);
        issued = link_format(linker, "%s + (|issued%s ? 16'(issued_lines%u) : '0)", issued, own, i);
        answered = link_format(linker, "%s + 16'(|answered%s)", answered, own);
        acked = link_format(linker, "%s + (|acked%s ? 16'(%s.acked_lines) : '0)", acked, own,
                            link_memory_of(region, i));
        error = link_format(linker, "%s || %s.bus_error", error, link_memory_of(region, i));
        channel->first_of_slot = channel->sources;
    }
    EMIT("        .issued_i(%s),\n        .answered_i(%s),\n        .acked_i(%s),\n"
         "        .bus_error_i(%s), .atomics_unsettled_i(%s),\n",
         issued, answered, acked, error, has_atomics ? "atomics_unsettled0" : "1'b0");
}

void link_emit_channel_nets(struct region *region) {
    uint32_t count = region->design->wiring.channels;
    EMIT("  logic [%u:0] arbiters_awake, banks_awake, banks_asked;\n", count - 1);
    for (uint32_t i = 0; i < count; i++) {
        EMIT("  logic [%2$zu-1:0] valid%1$u, ready%1$u, issued%1$u, answered%1$u, acked%1$u;\n"
             "  line_count_t issued_lines%1$u;\n  logic atomics_unsettled%1$u;\n"
             "  access_t accesses%1$u[%2$zu];\n  line_t store_data%1$u[%2$zu];\n",
             i, MAX(region->channels[i].sources, 1));
        if (i)
            EMIT("  from_region_t to_bank%1$u;\n  from_memory_t memory%1$u;\n  line_t answer_data%1$u;\n", i);
    }
    EMIT("\n");
}

static void emit_channel(struct region *region, uint32_t channel) {
    size_t sources = region->channels[channel].sources;
    if (!sources)
        EMIT("  assign valid%1$u = '0;\n  assign accesses%1$u[0] = '0;\n  assign store_data%1$u[0] = '0;\n",
             channel);
    EMIT("  assign issued%1$u = valid%1$u & ready%1$u;\n"
         "  weft_region_arbiter #(.Sources(%2$zu)) u_arbiter%1$u (\n"
         "      .clk_i(clk1_i), .awake_o(arbiters_awake[%1$u]), .rst_i(device.reset), .memory_i(%3$s),\n"
         "      .valid_i(valid%1$u), .ready_o(ready%1$u), .accesses_i(accesses%1$u), "
         ".store_data_i(store_data%1$u),\n"
         "      .issued_lines_o(issued_lines%1$u), .answered_o(answered%1$u), .acked_o(acked%1$u),\n"
         "      .atomics_unsettled_o(atomics_unsettled%1$u), .access_valid_o(%4$s.access_valid),\n"
         "      .source_o(%4$s.source), .access_o(%4$s.access), .store_data_o(%4$s.store_data));\n\n",
         channel, MAX(sources, 1), link_memory_of(region, channel),
         channel ? link_format(region->linker, "to_bank%u", channel) : "device_o");
    if (channel)
        EMIT("  assign {to_bank%1$u.bank_asked, to_bank%1$u.status} = '0;\n"
             "  weft_region_bank u_bank%1$u (\n"
             "      .clk_i(clk1_i), .awake_o(banks_awake[%1$u]), .rst_i(device.reset), "
             ".asked_o(banks_asked[%1$u]),\n"
             "      .access_valid_i(to_bank%1$u.access_valid), .source_i(to_bank%1$u.source), "
             ".access_i(to_bank%1$u.access),\n"
             "      .store_data_i(to_bank%1$u.store_data), .memory_o(memory%1$u), "
             ".answer_data_o(answer_data%1$u),\n"
             "      .axi_o(banks_o[%2$u]), .axi_i(banks_i[%2$u]));\n\n",
             channel, channel - 1);
}

void link_emit_channels(struct region *region) {
    uint32_t count = region->design->wiring.channels;
    for (uint32_t channel = 0; channel < count; channel++)
        emit_channel(region, channel);
    EMIT("  assign {banks_awake[0], banks_asked[0]} = '0;\n"
         "  assign awake_o[1] = (arbiters_awake | banks_awake) != '0;\n"
         "  assign device_o.bank_asked = banks_asked != '0;\n"
         "  assign needs_device_o = control_awake || valid0 != '0 || device_o.access_valid || "
         "device_o.bank_asked");
    for (uint32_t channel = 1; channel < count; channel++)
        EMIT(" || to_bank%u.access_valid", channel);
    EMIT(";\n\n");
}

void link_emit_bank_pins(struct region *region) {
    uint32_t banks = region->design->wiring.channels - 1;
    if (banks)
        EMIT("    // Further ways to global memory, with the device's addresses.\n"
             "    , output axi_request_t banks_o[%1$u],\n    input axi_response_t banks_i[%1$u]\n",
             banks);
}
