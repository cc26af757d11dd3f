/* Keeps the list of loans. */
#include "runtime/core/programs/loans.h"

#include <stdio.h>
#include <stdlib.h>

static LIST_HEAD(, weft_loan) loans;

static struct weft_loan *find_from(struct weft_loan *loan, const struct weft_hardware *hardware,
                                   const struct weft_device_image *image) {
    while (loan && (loan->hardware != hardware || loan->image != image->id || loan->owner != image->owner))
        loan = LIST_NEXT(loan, link);
    return loan;
}

struct weft_loan *weft_loan_find(const struct weft_hardware *hardware, const struct weft_device_image *image,
                                 uint32_t slot) {
    struct weft_loan *loan = find_from(LIST_FIRST(&loans), hardware, image);
    while (loan && loan->slot != slot)
        loan = find_from(LIST_NEXT(loan, link), hardware, image);
    return loan;
}

struct weft_loan *weft_loan_obtain(const struct weft_hardware *hardware,
                                   const struct weft_device_image *image, uint32_t slot) {
    struct weft_loan *loan = weft_loan_find(hardware, image, slot);
    if (loan || !(loan = malloc(sizeof *loan)))
        return loan;
    *loan = (struct weft_loan){.hardware = hardware, .image = image->id, .slot = slot, .owner = image->owner};
    LIST_INSERT_HEAD(&loans, loan, link);
    return loan;
}

void weft_loan_close(const struct weft_hardware *hardware, const struct weft_device_image *image,
                     uint32_t slot) {
    struct weft_loan *loan = weft_loan_find(hardware, image, slot);
    if (loan)
        loan->is_open = false;
}

bool weft_lent_create(struct weft_lent *lent, cl_uint count, const cl_mem *buffers) {
    *lent = (struct weft_lent){.buffers = calloc(count + 1, sizeof(cl_mem)),
                               .bound = calloc(count + 1, sizeof *lent->bound),
                               .windows = calloc(count + 1, sizeof *lent->windows),
                               .names = calloc(count + 1, sizeof *lent->names)};
    if (!lent->buffers || !lent->bound || !lent->windows || !lent->names) {
        weft_lent_free(lent);
        return false;
    }
    for (cl_uint i = 0; i < count; i++) {
        cl_mem buffer = lent->buffers[lent->count++] = weft_hold(buffers[i]);
        snprintf(lent->names[i], sizeof *lent->names, "buffers[%u]", i);
        lent->bound[i] = (struct weft_bound_buffer){.name = lent->names[i],
                                                    .storage = buffer->storage,
                                                    .span = {buffer->offset, buffer->offset + buffer->reach}};
    }
    return true;
}

void weft_lent_free(struct weft_lent *lent) {
    for (cl_uint i = 0; i < lent->count; i++)
        weft_drop(lent->buffers[i]);
    free((void *)lent->buffers);
    free(lent->bound);
    free(lent->windows);
    free(lent->names);
    *lent = (struct weft_lent){0};
}

bool weft_loans_exist(const struct weft_hardware *hardware, const struct weft_device_image *image) {
    return find_from(LIST_FIRST(&loans), hardware, image);
}

void weft_loans_forget(const struct weft_hardware *hardware, const struct weft_device_image *image) {
    for (struct weft_loan *next = find_from(LIST_FIRST(&loans), hardware, image); next;) {
        struct weft_loan *loan = next;
        next = find_from(LIST_NEXT(loan, link), hardware, image);
        LIST_REMOVE(loan, link);
        weft_lent_free(&loan->lent);
        free(loan);
    }
}
