/* A program's skeleton has variables of the same sizes, but costs Clang no time or memory for their contents.
 */
#ifndef WEFT_COMPILER_OPENCL_SKELETON_H
#define WEFT_COMPILER_OPENCL_SKELETON_H

#include "compiler/support/support.h"

/* Takes preprocessed text, and empties the initializers in it. In rare cases the result does not compile. */
const char *make_skeleton(const char *text);

#endif
