/* The one lock that guards every object, the command graph and all drivers. Every other function in core/
   expects its caller to hold it. */
#ifndef WEFT_LOCK_H
#define WEFT_LOCK_H

#include <stdbool.h>

void weft_lock(void);
void weft_unlock(void);

/* Ends the process if this thread does not hold the lock. */
void weft_assert_locked(void);

/* Whether this thread has come back in from a signal handler, as through exit() and a static destructor. It
   then has the lock in name only, and must change nothing. */
bool weft_lock_is_reentered(void);

/* Lets the threads that want the lock go first. With `linger`, it leaves them a moment for further calls. */
void weft_lock_share(bool linger);

/* Any thread may test a goal, under the lock. */
typedef bool (*weft_goal)(void *argument);

/* These give up the lock until the goal is reached. Nobody needs to wake them: whoever gives up the lock
   tests the sleepers' goals. */
void weft_sleep_until(weft_goal reached, void *argument);
void weft_sleep_at_most(double seconds, weft_goal reached, void *argument);
void weft_nap(double seconds);

#endif
