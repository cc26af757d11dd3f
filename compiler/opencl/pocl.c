/* Has PoCL compile a source. It runs in a child process, because it changes LLVM's global options. */
#include "compiler/opencl/pocl.h"

#include "base/folders.h"
#include "compiler/middle/limits.h"

#include <CL/cl.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MOST_BITCODE_BYTES_PER_BYTE = 15 /* of a program that could fit */
};

static cl_device_id open_device(const char *cache) {
    setenv("OCL_ICD_VENDORS", WEFT_POCL_LIBRARY, true);
    setenv("POCL_CACHE_DIR", cache, true);
    setenv("POCL_DEVICES", "basic", true);
    /* This pins the calling convention, whatever the host's processor. */
    setenv("POCL_KERNELLIB_NAME", "sse2", true);
    cl_platform_id platform = NULL;
    cl_device_id device = NULL;
    if (clGetPlatformIDs(1, &platform, NULL) ||
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL))
        return NULL;
    return device;
}

static void *device_info(cl_device_id device, cl_device_info query, size_t *bytes) {
    *bytes = 0;
    clGetDeviceInfo(device, query, 0, NULL, bytes);
    void *answer = allocate(*bytes + 1, 1);
    clGetDeviceInfo(device, query, *bytes, answer, NULL);
    return answer;
}

/* Each version of PoCL has more extensions and features, and defines a macro for each. */
static const char *without_device_macros(cl_device_id device, const char *source) {
    static const cl_device_info lists[] = {CL_DEVICE_EXTENSIONS_WITH_VERSION, CL_DEVICE_OPENCL_C_FEATURES};
    struct weft_writer text = {0};
    for (size_t i = 0; i < WEFT_COUNT(lists); i++) {
        size_t bytes = 0;
        const cl_name_version *items = device_info(device, lists[i], &bytes);
        for (size_t j = 0; j < bytes / sizeof *items; j++)
            append_text(&text, "#undef %s\n", items[j].name);
    }
    append_text(&text, "%s", source);
    return (const char *)text.data;
}

static bool compile(const char *source, const char *options, const char *cache, const char *log_path) {
    cl_device_id device = open_device(cache);
    cl_context context = device ? clCreateContext(NULL, 1, &device, NULL, NULL, NULL) : NULL;
    if (!context)
        return false;
    source = without_device_macros(device, source);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    if (!program)
        return false;
    /* This is the guard of a header that would make a macro of each built-in function's name. */
    options = format_text("-D_KERNEL_RENAMES_H %s", options);
    cl_int status = clCompileProgram(program, 1, &device, options, 0, NULL, NULL, NULL, NULL);

    size_t bytes = 0;
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &bytes);
    char *log = allocate(bytes + 1, 1);
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, bytes, log, NULL);
    if (status && !*log)
        log = format_text("error: PoCL refused the program with OpenCL error %d", status);
    write_file(log_path, log, strlen(log));
    glob_t found;
    return !status && !glob("*/*/program.bc", 0, NULL, &found) &&
           !rename(found.gl_pathv[0], FROM_POCL "program.bc");
}

struct weft_writer run_pocl(const char *source, const char *options, const char *scratch, char **log) {
    /* PoCL puts the source here, and #include "../name" must find nothing near it. */
    char *cache = format_text("%s/pocl/1/2/3/4", scratch), *log_path = format_text("%s/pocl.log", scratch);
    weft_make_parents(format_text("%s/", cache));
    pid_t child = fork();
    if (!child) {
        /* Clang counts its warnings aloud, and PoCL searches the working folder before any other. */
        dup2(STDOUT_FILENO, STDERR_FILENO);
        _exit(chdir(cache) || !compile(source, options, cache, log_path));
    }
    bool compiled = child_succeeded(child, "PoCL's compiler");
    if (access(log_path, R_OK))
        fail_with(WEFT_BUILD_NO_COMPILER,
                  "cannot start PoCL from %s; install it again, or build Weft with the one that is here",
                  WEFT_POCL_LIBRARY);
    *log = (char *)read_file(log_path).data;
    if (!compiled && !**log)
        fail("PoCL left no bitcode in %s", cache);
    char *bitcode = format_text("%s/program.bc", scratch);
    struct stat status;
    if (compiled && !stat(bitcode, &status))
        check_program_bytes(status.st_size / MOST_BITCODE_BYTES_PER_BYTE);
    return compiled ? read_file(bitcode) : (struct weft_writer){0};
}
