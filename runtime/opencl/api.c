/* Returns an entry point's object, or the answer to its query. */
#include "runtime/opencl/api.h"

void *weft_return(void *object, cl_int status, cl_int *errcode_ret) {
    if (errcode_ret)
        *errcode_ret = status;
    return status ? NULL : object;
}

void *weft_refuse(cl_int status, cl_int *errcode_ret) {
    return weft_return(NULL, status, errcode_ret);
}

void *weft_return_new(void *object, const char *what, cl_int *errcode_ret) {
    return weft_return(object, object ? CL_SUCCESS : WEFT_NO_MEMORY("%s", what), errcode_ret);
}

cl_int weft_reply(struct weft_query query, const void *data, size_t bytes) {
    WEFT_REFUSE_IF(query.value && query.capacity < bytes, CL_INVALID_VALUE,
                   "param_value_size is %zu, but %s needs %zu bytes", query.capacity,
                   weft_constant_name(query.name).text, bytes);
    if (query.value && data)
        memcpy(query.value, data, bytes);
    if (query.size_ret)
        *query.size_ret = bytes;
    return CL_SUCCESS;
}

const struct weft_answer *weft_find_answer(cl_uint name, const struct weft_answer *answers, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (answers[i].name == name)
            return &answers[i];
    return NULL;
}

cl_int weft_look_up(struct weft_query query, const struct weft_answer *answers, size_t count) {
    const struct weft_answer *answer = weft_find_answer(query.name, answers, count);
    WEFT_REFUSE_IF(!answer, CL_INVALID_VALUE, "param_name is %s, which this call does not answer",
                   weft_constant_name(query.name).text);
    return weft_reply(query, answer->data, answer->bytes);
}
