/* Answers the clGet*Info calls from tables. */
#include "runtime/opencl/api.h"

cl_int weft_reply(struct weft_query query, const void *data, size_t bytes) {
    if (query.value && query.capacity < bytes)
        return CL_INVALID_VALUE;
    if (query.value && data)
        memcpy(query.value, data, bytes);
    if (query.size_ret)
        *query.size_ret = bytes;
    return CL_SUCCESS;
}

cl_int weft_look_up(struct weft_query query, const struct weft_answer *answers, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (answers[i].name == query.name)
            return weft_reply(query, answers[i].data, answers[i].bytes);
    return CL_INVALID_VALUE;
}
