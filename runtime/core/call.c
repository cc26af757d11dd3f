/* Builds the packets of calls. */
#include "runtime/core/call.h"

#include "runtime/core/images.h"
#include "runtime/support/settings.h"

#include <inttypes.h>
#include <stdlib.h>

/* The instances of a kernel take its calls in turn. */
static uint32_t choose_slot(struct weft_code *code, uint32_t kernel, uint32_t wanted) {
    const struct weft_image *image = code->slots;
    uint32_t best = UINT32_MAX, any = 0;
    for (uint32_t slot = 0; slot < image->slot_count; slot++) {
        if (image->slots[slot].kernel != kernel)
            continue;
        any = slot;
        if ((!wanted || wanted >> slot & 1) && (best == UINT32_MAX || code->calls[slot] < code->calls[best]))
            best = slot;
    }
    best = best == UINT32_MAX ? any : best;
    code->calls[best]++;
    return best;
}

/* On a card, time passes while the host prepares a stream's other end, so stillness proves nothing there. */
static void put_limits(uint32_t *body, bool simulated) {
    body[WEFT_CALL_MAX_CYCLES_LO] = (uint32_t)weft_platform.max_cycles;
    body[WEFT_CALL_MAX_CYCLES_HI] = (uint32_t)(weft_platform.max_cycles >> 32);
    if (!simulated)
        return;
    uint64_t seed = weft_setting_number(WEFT_SETTING_SIM_STALL_SEED);
    body[WEFT_CALL_IDLE_CYCLES] = (uint32_t)weft_setting_number(WEFT_SETTING_SLOT_IDLE_CYCLES);
    body[WEFT_CALL_DEADLOCK_CYCLES] = (uint32_t)weft_setting_number(WEFT_SETTING_SLOT_DEADLOCK_CYCLES);
    /* Spread, so that small seeds stall from the first cycle on. */
    body[WEFT_CALL_STALL_SEED] = seed ? (uint32_t)(seed * 0x9e3779b97f4a7c15U >> 32) | 1 : 0;
}

bool weft_call_has_bounds(const struct weft_argument *argument) {
    return argument->kind == WEFT_ARGUMENT_BUFFER && !(argument->type_qualifier & CL_KERNEL_ARG_TYPE_PIPE);
}

static void put_bounds(uint32_t *next, const uint32_t *end, const struct weft_kernel_run *run,
                       cl_kernel kernel) {
    for (uint32_t i = 0; i < run->image->argument_count && next < end; i++) {
        const struct weft_argument *argument = &run->image->arguments[i];
        cl_mem buffer = kernel->arguments[i].link.buffer;
        if (weft_call_has_bounds(argument)) {
            *next++ = run->parameters[argument->word];
            *next++ = buffer ? run->parameters[argument->word] + (uint32_t)buffer->bytes : 0;
        }
    }
}

static uint32_t bytes_of(cl_mem buffer) {
    return buffer ? (uint32_t)buffer->bytes : 0;
}

static uint32_t value_of(const struct weft_register *entry, cl_kernel kernel, const uint32_t *parameters,
                         cl_ulong local_bytes) {
    switch (entry->source) {
    case WEFT_VALUE_PARAMETER:
        return parameters[entry->operand];
    case WEFT_VALUE_LOCAL_OFFSET:
        return parameters[entry->operand] - WEFT_ADDRESS_LOCAL;
    case WEFT_VALUE_GLOBAL_SIZE:
        return parameters[WEFT_PARAM_LOCAL_SIZE + entry->operand] *
               parameters[WEFT_PARAM_GROUP_COUNT + entry->operand];
    case WEFT_VALUE_LOCAL_BYTES:
        return (uint32_t)local_bytes;
    case WEFT_VALUE_BUFFER_BYTES:
        return bytes_of(kernel->arguments[entry->operand].link.buffer);
    default:
        return entry->operand;
    }
}

cl_int weft_call_describe(struct weft_command *command, cl_kernel kernel, cl_ulong local_bytes) {
    struct weft_kernel_run *run = command->kernel_run;
    uint32_t index = weft_images_kernel_index(run->code, run->image);
    const struct weft_slot_kernel *called = &run->code->slots->kernels[index];
    if (called->local_limit && local_bytes > called->local_limit) {
        weft_context_report(command->event->context,
                            "kernel %.200s needs %" PRIu64 " bytes of local memory, but was built with %u",
                            run->image->name, local_bytes, called->local_limit);
        return CL_OUT_OF_RESOURCES;
    }
    uint32_t words = WEFT_CALL_WORDS + 2 * (called->bounds_count + called->register_count);
    uint32_t *body = run->call_body = calloc(words, sizeof *body);
    if (!body)
        return CL_OUT_OF_HOST_MEMORY;
    weft_hold(run->code);

    uint32_t *next = body + WEFT_CALL_WORDS + (size_t)2 * called->bounds_count;
    put_limits(body, command->device->hardware->shape->simulated);
    put_bounds(body + WEFT_CALL_WORDS, next, run, kernel);
    for (uint32_t i = 0; i < called->register_count; i++) {
        *next++ = called->registers[i].offset;
        *next++ = value_of(&called->registers[i], kernel, run->parameters, local_bytes);
    }
    command->job.kind = WEFT_JOB_CALL;
    command->job.call = (struct weft_call){run->code->slots, choose_slot(run->code, index, kernel->slots),
                                           weft_platform.max_cycles, body, words};
    command->engines = weft_job_engines(&command->job);
    return CL_SUCCESS;
}
