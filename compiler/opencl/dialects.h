/* Intel's and Xilinx's additions to OpenCL C, which Clang does not know: channels, pipes outside kernels, and
   hints. A file that has them is rewritten, line for line, into plain OpenCL C with marks. A mark is an
   `annotate` attribute or a call of LOOP_MARK. It has three numbers, and the text "MARK_PREFIX spelling
   word".
 */
#ifndef WEFT_COMPILER_OPENCL_DIALECTS_H
#define WEFT_COMPILER_OPENCL_DIALECTS_H

#include "compiler/middle/hints.h"

#define LOOP_MARK "__weft_hint"
#define MARK_PREFIX "weft "
/* The word of a loop's hint that stands before no loop, and that of one that asks for what is not on offer.
 */
#define MISPLACED "!misplaced"
#define NOT_UNDERSTOOD "!unknown"

enum hint_place {
    PLACE_PRAGMA = 1,
    PLACE_STATEMENT = 2,
    PLACE_DECLARATION = 4,
};

struct vendor_hint {
    enum hint_place place;
    enum hint_kind kind;
    const char *spelling;
    const char *reason; /* why it has no effect, if its kind is HINT_IGNORED */
};

/* NULL if there is none in any of these places. */
const struct vendor_hint *find_vendor_hint(const char *spelling, size_t length, unsigned places);

/* If one of a program's files needs rewriting, all must be rewritten, and follow `dialect_prelude`. */
bool needs_rewriting(const struct weft_build_file *file);
struct weft_build_file rewritten(const struct weft_build_file *file);
extern const char dialect_prelude[];

#endif
