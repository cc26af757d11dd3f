/* In C, which a compiler of C++ would refuse. */
#include "start.h"
#include "svdpi.h"

int width(void);

int count_on(int new) {
    return START(new) + width();
}
