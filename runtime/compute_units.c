/* Numbers the slots of a chain of images, and reads their register maps and banks. */
#include "runtime/compute_units.h"

#include "runtime/core/programs/slot_code.h"

struct weft_compute_unit weft_compute_unit_at(const struct weft_device_image *first, uint32_t index) {
    for (; first && index >= first->slot_count; first = first->next)
        index -= first->slot_count;
    return (struct weft_compute_unit){first, index};
}

struct weft_compute_units weft_compute_units_of(cl_kernel kernel) {
    struct weft_compute_units units = {0};
    if (!kernel->code->slots)
        return units;
    struct weft_slot_place place = weft_slot_code_place(kernel->code, kernel->info);
    uint32_t earlier = 0;
    for (const struct weft_device_image *image = kernel->code->slots; image != place.image;
         image = image->next)
        earlier += image->slot_count;
    for (uint32_t slot = 0; slot < place.image->slot_count; slot++) {
        if (place.image->slots[slot].kernel != place.index || (kernel->slots && !(kernel->slots >> slot & 1)))
            continue;
        units.indices[units.count] = earlier + slot;
        units.base_addresses[units.count++] = place.image->slots[slot].base_address;
    }
    return units;
}

const struct weft_slot_kernel *weft_compute_unit_kernel(struct weft_compute_unit unit) {
    return &unit.image->kernels[unit.image->slots[unit.slot].kernel];
}

uint32_t weft_compute_unit_offset(struct weft_compute_unit unit, uint32_t argument) {
    return weft_compute_unit_kernel(unit)->arguments[argument].offset;
}

uint32_t weft_compute_unit_bank(struct weft_compute_unit unit, uint32_t argument) {
    uint32_t bank = weft_device_image_bank(unit.image, unit.slot, argument);
    return bank == WEFT_NO_BANK ? 0 : bank;
}

static uint32_t ask_first_unit(cl_kernel kernel, uint32_t argument,
                               uint32_t (*ask)(struct weft_compute_unit, uint32_t)) {
    struct weft_compute_units units = weft_compute_units_of(kernel);
    if (!units.count || argument >= kernel->info->argument_count)
        return 0;
    return ask(weft_compute_unit_at(kernel->code->slots, units.indices[0]), argument);
}

uint32_t weft_compute_units_offset(cl_kernel kernel, uint32_t argument) {
    return ask_first_unit(kernel, argument, weft_compute_unit_offset);
}

uint32_t weft_compute_units_bank(cl_kernel kernel, uint32_t argument) {
    return ask_first_unit(kernel, argument, weft_compute_unit_bank);
}
