/* Takes and gives up the lock around an entry point, and returns an object with its status. */
#include "runtime/opencl/api.h"

#include "runtime/core/memory/mirror.h"
#include "runtime/core/objects/lock.h"
#include "runtime/core/schedule/background.h"

#include <pthread.h>

int weft_enter(void) {
    int cancel_state = 0;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    weft_lock();
    weft_mirror_suspect();
    return cancel_state;
}

void weft_leave(const int *cancel_state) {
    if (!weft_lock_is_reentered())
        weft_background_check();
    weft_unlock();
    pthread_setcancelstate(*cancel_state, NULL);
}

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
