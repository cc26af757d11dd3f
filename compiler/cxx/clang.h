/* Has Clang compile one source. */
#ifndef WEFT_COMPILER_CXX_CLANG_H
#define WEFT_COMPILER_CXX_CLANG_H

#include "compiler/cxx/pragmas.h"
#include "compiler/ir/module.h"

#define CXX_HEADERS_PATH "lib/weft/hls/include"

/* `options` are Clang's. The module is unoptimised, and has full debug information. The source's pragmas are
   added to `pragmas`, where their marks find them by index. */
LLVMModuleRef run_clang(const struct weft_build_file *source, struct list options, struct list *pragmas,
                        const char *scratch);

#endif
