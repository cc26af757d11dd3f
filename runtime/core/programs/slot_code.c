/* A device keeps an image's kernels, with their state, while any program of a context has that image. Each
   context has a state of its own. */
#include "runtime/core/programs/slot_code.h"

#include "base/thread.h"
#include "runtime/core/objects/lock.h"
#include "runtime/core/programs/names.h"
#include "sim/sim_transport.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static LIST_HEAD(, weft_code) holders;
static unsigned loading_epoch; /* a forked child leaves its parent's kernels alone */

static void *finish_images(void *unused) {
    weft_sim_finish_images();
    return unused;
}

/* By now this thread's own variables in the models have been destroyed, so a new thread does the work. */
static void finish_at_exit(void) {
    if (loading_epoch != weft_process_epoch())
        return;
    weft_lock();
    pthread_t thread;
    if (!weft_lock_is_reentered() && !pthread_create(&thread, NULL, finish_images, NULL))
        pthread_join(thread, NULL);
    weft_unlock();
}

void weft_slot_code_finish_at_exit(void) {
    if (!loading_epoch && !atexit(finish_at_exit))
        loading_epoch = weft_process_epoch();
}

/* The code has its own list of kernels, as a program of built-in kernels has only some. */
struct weft_binary *weft_slot_code_parse(cl_context context, struct weft_code *code, const void *file,
                                         size_t bytes, const char **problem) {
    code->slots = weft_device_image_parse(file, bytes, problem);
    if (!code->slots)
        return NULL;
    code->slots->owner = context->serial;
    weft_slot_code_finish_at_exit();
    LIST_INSERT_HEAD(&holders, code, holder_link);
    const struct weft_binary *whole = code->slots->binary;
    size_t kernel_bytes = whole->kernel_count * sizeof *whole->kernels;
    struct weft_binary *binary = malloc(sizeof *binary + kernel_bytes);
    if (binary) {
        *binary = *whole;
        binary->kernels = memcpy(binary + 1, whole->kernels, kernel_bytes);
    }
    return binary;
}

void weft_slot_code_free(struct weft_code *code) {
    LIST_REMOVE(code, holder_link);
    const struct weft_code *other = LIST_FIRST(&holders);
    while (other && (other->slots->id != code->slots->id || other->slots->owner != code->slots->owner))
        other = LIST_NEXT(other, holder_link);
    for (cl_uint i = 0; !other && i < weft_platform.device_count; i++) {
        const struct weft_hardware *hardware = weft_platform.devices[i]->hardware;
        if (!hardware->built_in || hardware->built_in->id != code->slots->id)
            weft_driver_forget_image(hardware->driver, code->slots);
    }
    weft_device_image_free(code->slots);
    free(code->binary);
}

void weft_slot_code_forget_context(cl_context context) {
    for (cl_uint i = 0; i < context->device_count; i++) {
        const struct weft_hardware *hardware = context->devices[i]->hardware;
        if (hardware->built_in)
            weft_driver_forget_image(
                hardware->driver,
                &(struct weft_device_image){.id = hardware->built_in->id, .owner = context->serial});
    }
}

cl_int weft_slot_code_make_ready(cl_program program, cl_uint index) {
    struct weft_program_build *build = &program->builds[index];
    struct weft_message error;
    if (!build->code->slots)
        return CL_SUCCESS;
    if (!weft_driver_load_image(program->devices[index]->hardware->driver, build->code->slots, &error)) {
        weft_context_report(program->context, "cannot load an image: %s", error.text);
        return CL_INVALID_BINARY;
    }
    build->status = CL_BUILD_SUCCESS;
    return CL_SUCCESS;
}

const struct weft_kernel_info *weft_slot_code_find_instances(const struct weft_code *code, const char *name,
                                                             uint32_t *slots) {
    const char *list = code->slots ? strstr(name, ":{") : NULL;
    const struct weft_kernel_info *found =
        list ? weft_kernel_named(code->binary, (struct weft_name){name, (size_t)(list - name)}) : NULL;
    if (!found)
        return NULL;
    const struct weft_device_image *image = code->slots;
    uint32_t kernel = weft_slot_code_kernel_index(code, found);
    for (struct weft_name instance; weft_next_name(&list, ":{, }", &instance);) {
        uint32_t slot = 0;
        while (image->slots[slot].kernel != kernel || !weft_name_is(instance, image->slots[slot].name))
            if (++slot == image->slot_count)
                return NULL;
        *slots |= UINT32_C(1) << slot;
    }
    return found;
}

uint32_t weft_slot_code_kernel_index(const struct weft_code *code, const struct weft_kernel_info *kernel) {
    const struct weft_binary *whole = code->slots->binary;
    return weft_kernel_named(whole, (struct weft_name){kernel->name, strlen(kernel->name)}) - whole->kernels;
}

bool weft_slot_code_is_task(const struct weft_code *code, const struct weft_kernel_info *kernel) {
    return code->slots && !code->slots->kernels[weft_slot_code_kernel_index(code, kernel)].takes_range;
}
