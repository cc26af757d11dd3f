/* How a simulated pipeline tells where it stalled. As a launch under the profiler ends, it prints for each
   place:

       WEFT_STALL_MARK INSTANCE HELD AWAITING LINE SUBJECT<tab>FILE

   HELD counts the cycles in which the place was kept from going on, and AWAITING those in which an answer was
   on its way to it. SUBJECT is the buffer, array or channel. The simulator passes on what follows the
   instance. */
#ifndef WEFT_STALL_LINE_H
#define WEFT_STALL_LINE_H

#define WEFT_STALL_MARK "weft stall "

#endif
