/* How a call of the program's enters the runtime, through either API. */
#ifndef WEFT_ENTRY_H
#define WEFT_ENTRY_H

/* For the functions that the library's exports.map lists. */
#define WEFT_EXPORTED __attribute__((visibility("default")))

/* Holds the lock, and puts off the thread's cancellation, until the enclosing block ends. */
#define WEFT_ENTER() __attribute__((cleanup(weft_leave), unused)) const int cancel_state = weft_enter()
int weft_enter(void);
void weft_leave(const int *cancel_state);

#endif
