/* Writes and reads an image's register maps, banks and clocks. */
#include "formats/device_image_platform.h"

#include <CL/cl.h>
#include <stdlib.h>

enum {
    CLOCK_BYTES = WEFT_BLOB_BYTES + 3 * WEFT_WORD_BYTES, /* the least that one takes */
};

static void put_bank_list(struct weft_writer *out, const uint32_t *banks, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        weft_put_word(out, banks ? banks[i] : 0);
}

void weft_device_image_put_platform(struct weft_writer *out, const struct weft_device_image *image) {
    for (uint32_t i = 0; i < image->binary->kernel_count; i++) {
        const struct weft_slot_kernel *kernel = &image->kernels[i];
        const uint32_t words[] = {kernel->control_bytes, kernel->mailboxes, kernel->counts_restarts,
                                  kernel->has_interrupt};
        weft_put_raw(out, words, sizeof words);
        for (uint32_t argument = 0; argument < image->binary->kernels[i].argument_count; argument++)
            weft_put_raw(out, &kernel->arguments[argument], sizeof *kernel->arguments);
    }
    weft_put_word(out, image->has_one_channel);
    weft_put_word(out, image->bank_count);
    for (uint32_t i = 0; i < image->bank_count; i++)
        weft_put_string(out, image->banks[i].name);
    for (const struct weft_device_image_slot *slot = image->slots; slot < image->slots + image->slot_count;
         slot++) {
        weft_put_word(out, slot->base_address);
        put_bank_list(out, slot->port_banks, image->kernels[slot->kernel].port_count);
        put_bank_list(out, slot->argument_banks, image->binary->kernels[slot->kernel].argument_count);
    }
    weft_put_word(out, image->clock_count);
    for (uint32_t i = 0; i < image->clock_count; i++) {
        const struct weft_device_image_clock *clock = &image->clocks[i];
        const uint32_t words[] = {clock->slot, clock->numerator, clock->denominator};
        weft_put_string(out, clock->pin);
        weft_put_raw(out, words, sizeof words);
    }
}

static bool get_register_map(struct weft_reader *in, struct weft_slot_kernel *kernel, uint32_t count) {
    kernel->control_bytes = weft_get_word(in);
    kernel->mailboxes = weft_get_word(in);
    kernel->counts_restarts = weft_get_word(in);
    kernel->has_interrupt = weft_get_word(in);
    kernel->arguments = calloc(count + 1, sizeof *kernel->arguments);
    for (uint32_t i = 0; kernel->arguments && i < count; i++) {
        struct weft_slot_argument *argument = &kernel->arguments[i];
        argument->offset = weft_get_word(in);
        argument->bytes = weft_get_word(in);
        argument->port = weft_get_word(in);
        in->failed |= argument->port != WEFT_NO_PORT && argument->port >= kernel->port_count;
    }
    return kernel->arguments;
}

static uint32_t *get_bank_list(struct weft_reader *in, const struct weft_device_image *image,
                               uint32_t count) {
    uint32_t *banks = calloc(count + 1, sizeof *banks);
    for (uint32_t i = 0; banks && i < count; i++) {
        banks[i] = weft_get_word(in);
        in->failed |= banks[i] >= image->bank_count;
    }
    return banks;
}

static bool get_banks(struct weft_reader *in, struct weft_device_image *image) {
    image->has_one_channel = weft_get_word(in);
    image->banks = weft_get_list(in, &image->bank_count, WEFT_BLOB_BYTES, sizeof *image->banks);
    if (!image->banks)
        return false;
    in->failed |= !image->bank_count || image->bank_count > WEFT_DEVICE_IMAGE_MOST_BANKS;
    for (uint32_t i = 0; i < image->bank_count; i++)
        image->banks[i].name = weft_get_string(in);
    for (struct weft_device_image_slot *slot = image->slots; slot < image->slots + image->slot_count;
         slot++) {
        slot->base_address = weft_get_word(in);
        slot->port_banks = get_bank_list(in, image, image->kernels[slot->kernel].port_count);
        slot->argument_banks = get_bank_list(in, image, image->binary->kernels[slot->kernel].argument_count);
        if (!slot->port_banks || !slot->argument_banks)
            return false;
    }
    return true;
}

static bool get_clocks(struct weft_reader *in, struct weft_device_image *image) {
    image->clocks = weft_get_list(in, &image->clock_count, CLOCK_BYTES, sizeof *image->clocks);
    for (uint32_t i = 0; image->clocks && i < image->clock_count; i++) {
        struct weft_device_image_clock *clock = &image->clocks[i];
        clock->pin = weft_get_string(in);
        clock->slot = weft_get_word(in);
        clock->numerator = weft_get_word(in);
        clock->denominator = weft_get_word(in);
        in->failed |= clock->slot >= image->slot_count || !clock->numerator || !clock->denominator ||
                      clock->numerator > (uint64_t)WEFT_MOST_CLOCK_RATIO * clock->denominator ||
                      clock->denominator > (uint64_t)WEFT_MOST_CLOCK_RATIO * clock->numerator;
    }
    return image->clocks;
}

bool weft_device_image_get_platform(struct weft_reader *in, struct weft_device_image *image) {
    for (uint32_t i = 0; i < image->binary->kernel_count; i++)
        if (!get_register_map(in, &image->kernels[i], image->binary->kernels[i].argument_count))
            return false;
    return get_banks(in, image) && get_clocks(in, image);
}

/* By the registers that a call fills from the argument's first word. */
static struct weft_slot_argument find_argument(const struct weft_slot_kernel *kernel,
                                               const struct weft_argument *declared) {
    struct weft_slot_argument argument = {.port = WEFT_NO_PORT};
    for (uint32_t i = 0; i < kernel->register_count; i++) {
        const struct weft_register *entry = &kernel->registers[i];
        if (entry->operand == declared->word &&
            (entry->source == WEFT_VALUE_PARAMETER || entry->source == WEFT_VALUE_LOCAL_OFFSET)) {
            argument.offset = entry->offset;
            argument.bytes = declared->kind == WEFT_ARGUMENT_BUFFER ? sizeof(uint64_t) : declared->bytes;
        }
    }
    return argument;
}

bool weft_device_image_assume_platform(struct weft_device_image *image) {
    for (uint32_t i = 0; i < image->binary->kernel_count; i++) {
        struct weft_slot_kernel *kernel = &image->kernels[i];
        const struct weft_kernel_info *declared = &image->binary->kernels[i];
        kernel->arguments = calloc(declared->argument_count + 1, sizeof *kernel->arguments);
        if (!kernel->arguments)
            return false;
        for (uint32_t argument = 0; argument < declared->argument_count; argument++)
            kernel->arguments[argument] = find_argument(kernel, &declared->arguments[argument]);
        /* Those versions do not tell, so the host may try. */
        kernel->has_interrupt = kernel->register_count;
        kernel->control_bytes = kernel->register_count ? WEFT_LEAST_CONTROL_SPACING : 0;
    }
    for (uint32_t slot = 0; slot < image->slot_count; slot++)
        image->slots[slot].base_address = WEFT_FIRST_BASE_ADDRESS + slot * WEFT_LEAST_CONTROL_SPACING;
    image->banks = malloc(sizeof *image->banks);
    if (image->banks)
        image->banks[image->bank_count++].name = WEFT_DEFAULT_BANK;
    return image->banks;
}

uint32_t weft_device_image_bank(const struct weft_device_image *image, uint32_t slot, uint32_t argument) {
    const struct weft_device_image_slot *place = &image->slots[slot];
    const struct weft_argument *declared = &image->binary->kernels[place->kernel].arguments[argument];
    if (declared->kind != WEFT_ARGUMENT_BUFFER || declared->type_qualifier & CL_KERNEL_ARG_TYPE_PIPE)
        return WEFT_NO_BANK;
    return place->argument_banks ? place->argument_banks[argument] : 0;
}
