/* Arrays. */
#ifndef WEFT_ARRAY_H
#define WEFT_ARRAY_H

#define WEFT_COUNT(array) (sizeof(array) / sizeof *(array))

#endif
