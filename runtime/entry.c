/* Takes and gives up the lock around an entry point. */
#include "runtime/entry.h"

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
