/* Has PoCL compile a source. It runs in a child process, because it changes LLVM's global options.

   Clang builds an array's whole initial value before anything can ask for its size, and a line of source can
   make that take minutes and gigabytes. So the child stops once it has taken far more memory than its text
   explains. The sizes are then checked in the program's skeleton, and if they fit it is compiled again. */
#include "compiler/opencl/pocl.h"

#include "base/folders.h"
#include "compiler/middle/limits.h"
#include "compiler/opencl/skeleton.h"

#include <CL/cl.h>
#include <errno.h>
#include <glob.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <unistd.h>

#define LOG_FILE "pocl.log"
#define BITCODE_FILE "program.bc"

/* The child's exit status. LLVM and `finish` have 0 and 1. */
enum {
    COMPILED = 10,
    REFUSED,
    NOT_STARTED,
    NO_BITCODE,
    OVER_BUDGET,
};

enum {
    MOST_BITCODE_BYTES_PER_BYTE = 15, /* of a program that could fit */
    /* A small program takes about a third of the least budget. */
    LEAST_BUDGET_KB = 96 << 10,
    BUDGET_BYTES_PER_SOURCE_BYTE = 128,
    BUDGET_CHECK_MICROSECONDS = 10000,
};

struct attempt {
    const struct pocl_request *request;
    bool has_budget;
};

static long most_resident_kb;

static long resident_kb(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;
}

static void check_budget(int signal) {
    (void)signal;
    if (resident_kb() > most_resident_kb)
        _exit(OVER_BUDGET);
}

/* A timer, since under a limit on its memory Clang could report the lack as an error in the source. */
static void keep_to_budget(size_t source_bytes) {
    most_resident_kb =
        resident_kb() + LEAST_BUDGET_KB + (long)(source_bytes * BUDGET_BYTES_PER_SOURCE_BYTE >> 10);
    sigaction(SIGPROF, &(struct sigaction){.sa_handler = check_budget, .sa_flags = SA_RESTART}, NULL);
    struct timeval period = {.tv_usec = BUDGET_CHECK_MICROSECONDS};
    setitimer(ITIMER_PROF, &(struct itimerval){period, period}, NULL);
}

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
static const char *without_device_macros(cl_device_id device, const struct pocl_request *request) {
    static const cl_device_info lists[] = {CL_DEVICE_EXTENSIONS_WITH_VERSION, CL_DEVICE_OPENCL_C_FEATURES};
    struct weft_writer text = {0};
    for (size_t i = 0; i < WEFT_COUNT(lists); i++) {
        size_t bytes = 0;
        const cl_name_version *items = device_info(device, lists[i], &bytes);
        for (size_t j = 0; j < bytes / sizeof *items; j++)
            append_text(&text, "#undef %s\n", items[j].name);
    }
    append_text(&text, "%s%s", request->guard, request->text);
    return (const char *)text.data;
}

static const char *options_of(const struct pocl_request *request) {
    struct weft_writer options = {0};
    /* The macro is the guard of a header that would make a macro of each built-in function's name. */
    append_text(&options, "-D_KERNEL_RENAMES_H -g -cl-opt-disable -cl-kernel-arg-info -cl-std=%s%s",
                request->standard, request->switches);
    EACH (char, option, request->include_options)
        append_text(&options, " %s", option);
    return (const char *)options.data;
}

/* PoCL puts the source here, and #include "../name" must find nothing near it. */
static const char *working_folder(const struct pocl_request *request) {
    return format_text("%s/pocl/1/2/3/4", request->scratch);
}

/* The child's whole life. It leaves LOG_FILE in the scratch folder, and BITCODE_FILE if all went well. */
static int compile(void *argument) {
    const struct attempt *attempt = argument;
    const struct pocl_request *request = attempt->request;
    /* Clang counts its warnings aloud, and PoCL searches the working folder before any other. */
    dup2(STDOUT_FILENO, STDERR_FILENO);
    cl_device_id device = chdir(working_folder(request)) ? NULL : open_device(working_folder(request));
    cl_context context = device ? clCreateContext(NULL, 1, &device, NULL, NULL, NULL) : NULL;
    const char *source = context ? without_device_macros(device, request) : NULL;
    cl_program program = source ? clCreateProgramWithSource(context, 1, &source, NULL, NULL) : NULL;
    if (!program)
        return NOT_STARTED;
    if (attempt->has_budget)
        keep_to_budget(request->source_bytes);
    cl_int status = clCompileProgram(program, 1, &device, options_of(request), 0, NULL, NULL, NULL, NULL);

    size_t bytes = 0;
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &bytes);
    char *log = allocate(bytes + 1, 1);
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, bytes, log, NULL);
    if (status && !*log)
        log = format_text("error: PoCL refused the program with OpenCL error %d", status);
    setitimer(ITIMER_PROF, &(struct itimerval){0}, NULL);
    write_file(FROM_POCL LOG_FILE, log, strlen(log));
    if (status)
        return REFUSED;
    glob_t found;
    bool moved =
        !glob("*/*/program.bc", 0, NULL, &found) && !rename(found.gl_pathv[0], FROM_POCL BITCODE_FILE);
    return moved ? COMPILED : NO_BITCODE;
}

static struct weft_process_end run_child(const struct pocl_request *request, bool has_budget) {
    weft_make_parents(format_text("%s/", working_folder(request)));
    struct weft_process child;
    if (!weft_process_fork(&child, compile, &(struct attempt){request, has_budget}))
        fail("cannot start PoCL's compiler: %s", strerror(errno));
    return weft_process_wait(&child);
}

static LLVMModuleRef read_bitcode(const struct pocl_request *request) {
    const char *path = format_text("%s/" BITCODE_FILE, request->scratch);
    struct stat status;
    if (!stat(path, &status))
        check_program_bytes(status.st_size / MOST_BITCODE_BYTES_PER_BYTE);
    struct weft_writer bitcode = read_file(path);
    return ir_parse(bitcode.data, bitcode.bytes);
}

/* NULL if the preprocessor finds an error. PoCL has no way to run it alone, so this uses PoCL's Clang. */
static const char *preprocess(const struct pocl_request *request) {
    static const char *const fixed[] = {WEFT_CLANG,      "-E",      "-P",           "-w", "-x", "cl",
                                        "-cl-no-stdinc", "-Xclang", "-cl-ext=-all", "-"};
    struct list arguments = {0};
    for (size_t i = 0; i < WEFT_COUNT(fixed); i++)
        list_add(&arguments, fixed[i]);
    list_add(&arguments, format_text("-cl-std=%s", request->standard));
    EACH (char, option, request->include_options)
        list_add(&arguments, option);
    list_add(&arguments, NULL);
    const struct weft_process_options options = {.arguments = (const char **)arguments.items,
                                                 .folder = working_folder(request),
                                                 .input = request->text,
                                                 .input_bytes = strlen(request->text)};
    struct weft_writer output = {0};
    return run_tool(&options, &output) ? (const char *)output.data : NULL;
}

static void check_skeleton(const struct pocl_request *request) {
    const char *text = preprocess(request);
    if (!text)
        return;
    /* In a folder of its own, so that its bitcode is never taken for the program's. */
    struct pocl_request skeleton = {.guard = "",
                                    .text = make_skeleton(text),
                                    .standard = request->standard,
                                    .switches = " -w",
                                    .scratch = format_text("%s/skeleton", request->scratch)};
    skeleton.source_bytes = strlen(skeleton.text);
    struct weft_process_end end = run_child(&skeleton, true);
    if (end.how == WEFT_PROCESS_EXITED && end.code == COMPILED)
        check_variable_sizes(read_bitcode(&skeleton));
}

LLVMModuleRef run_pocl(const struct pocl_request *request, char **log) {
    struct weft_process_end end = run_child(request, true);
    /* LLVM aborts when it asks for more memory than the machine has. */
    if (end.how == WEFT_PROCESS_SIGNALLED || end.code == OVER_BUDGET) {
        check_skeleton(request);
        end = run_child(request, false);
    }
    if (end.how == WEFT_PROCESS_SIGNALLED)
        fail("PoCL's compiler was ended by signal %d (%s)", end.code, strsignal(end.code));
    if (end.code == NOT_STARTED)
        fail_with(WEFT_BUILD_NO_COMPILER,
                  "cannot start PoCL from %s; install it again, or build Weft with the one that is here",
                  WEFT_POCL_LIBRARY);
    if (end.code != COMPILED && end.code != REFUSED)
        fail("PoCL left no bitcode in %s", working_folder(request));
    *log = (char *)read_file(format_text("%s/" LOG_FILE, request->scratch)).data;
    return end.code == COMPILED ? read_bitcode(request) : NULL;
}
