/* The core's observer, which feeds the trace, the checker and the journal of `weft exec`. */
#ifndef WEFT_OBSERVE_H
#define WEFT_OBSERVE_H

/* Installs it if a setting asks for one of them. Call it after the devices are open. It says on stderr what
   it cannot do. */
void weft_observe_start(void);

#endif
