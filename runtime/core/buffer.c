/* Buffers. */
#include "runtime/core/buffer.h"

#include <stdlib.h>

static void destroy(void *object) {
    cl_mem buffer = object;
    for (struct weft_buffer_link *link = LIST_FIRST(&buffer->links); link; link = LIST_NEXT(link, link)) {
        link->buffer = NULL;
        link->dangling = true;
    }
    for (struct weft_mapping *next = LIST_FIRST(&buffer->mappings); next;) {
        struct weft_mapping *mapping = next;
        next = LIST_NEXT(mapping, link);
        free(mapping);
    }
    if (buffer->host_link.le_prev)
        LIST_REMOVE(buffer, host_link);
    if (!buffer->parent)
        weft_storage_free(buffer->storage);
    weft_drop(buffer->parent);
    weft_drop(buffer->context);
}

static const struct weft_class buffer_class = {
    .kind = WEFT_BUFFER, .bytes = sizeof(struct _cl_mem), .destroy = destroy};

static cl_mem create_view(cl_context context, cl_mem_flags flags, size_t bytes) {
    cl_mem buffer = weft_object_create(&buffer_class);
    if (buffer) {
        buffer->context = weft_hold(context);
        buffer->flags = flags;
        buffer->bytes = bytes;
    }
    return buffer;
}

cl_mem weft_buffer_create(cl_context context, cl_mem_flags flags, size_t bytes, void *host_pointer) {
    cl_mem buffer = create_view(context, flags, bytes);
    if (!buffer)
        return NULL;
    buffer->storage = weft_storage_create(context, bytes);
    if (!buffer->storage)
        return weft_discard(buffer);
    if ((flags & CL_MEM_COPY_HOST_PTR) && !weft_storage_copy_in(buffer->storage, host_pointer))
        return weft_discard(buffer);
    if (flags & CL_MEM_USE_HOST_PTR) {
        weft_storage_borrow(buffer->storage, host_pointer);
        LIST_INSERT_HEAD(&context->host_buffers, buffer, host_link);
    }
    return buffer;
}

cl_mem weft_buffer_create_part(cl_mem parent, cl_mem_flags flags, size_t offset, size_t bytes) {
    cl_mem buffer = create_view(parent->context, flags, bytes);
    if (buffer) {
        buffer->parent = weft_hold(parent);
        buffer->storage = parent->storage;
        buffer->offset = offset;
    }
    return buffer;
}

void weft_buffer_link_set(struct weft_buffer_link *link, cl_mem buffer) {
    if (link->buffer)
        LIST_REMOVE(link, link);
    link->buffer = buffer;
    link->dangling = false;
    if (buffer)
        LIST_INSERT_HEAD(&buffer->links, link, link);
}

void weft_buffer_add_mapping(cl_mem buffer, struct weft_mapping *mapping) {
    LIST_INSERT_HEAD(&buffer->mappings, mapping, link);
    buffer->map_count++;
}

struct weft_mapping *weft_buffer_take_mapping(cl_mem buffer, const void *pointer) {
    struct weft_mapping *mapping = NULL;
    LIST_FOREACH (mapping, &buffer->mappings, link) {
        if (mapping->pointer == pointer) {
            LIST_REMOVE(mapping, link);
            buffer->map_count--;
            break;
        }
    }
    return mapping;
}
