/* WEFT_LOG=calls shows each call when it starts and when it ends, a whole line at a time. */
#include "tests/runtime/capture.h"
#include "tests/runtime/rig.h"
#include "tests/support/shell.h"

#include <CL/cl_icd.h>
#include <pthread.h>
#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Each part is a regular expression. */
#define LINE(text) "^weft: \\[[0-9]+\\] " text "$"
#define ADDRESS "0x[0-9a-f]+"
#define LOG_OF(statement) (capture_begin(), (void)(statement), capture_end())

static int count_lines(const char *log, const char *pattern) {
    regex_t regex;
    regmatch_t match;
    int count = 0;
    assert_int_equal(regcomp(&regex, pattern, REG_EXTENDED | REG_NEWLINE), 0);
    for (; *log && regexec(&regex, log, 1, &match, 0) == 0; log += match.rm_eo + 1)
        count++;
    regfree(&regex);
    return count;
}

static void assert_line(const char *log, const char *pattern) {
    if (count_lines(log, pattern) != 1)
        fail_showing(log, "expected one line like %s", pattern);
}

static void arguments_and_results_have_names(void **state) {
    const struct rig *rig = *state;
    cl_mem buffer = NULL;
    cl_event event = NULL;
    const char *log = LOG_OF(
        buffer = clCreateBuffer(rig->cl.context, CL_MEM_READ_WRITE | CL_MEM_HOST_NO_ACCESS, 64, NULL, NULL));
    assert_line(log, LINE("clCreateBuffer\\(context=" ADDRESS
                          ", flags=CL_MEM_READ_WRITE\\|CL_MEM_HOST_NO_ACCESS, size=64, host_ptr=NULL\\)"));
    char part[64];
    snprintf(part, sizeof part, "clCreateBuffer = %p, CL_SUCCESS\n", (void *)buffer);
    assert_contains(log, part);

    snprintf(part, sizeof part, "arg_index=0, arg_size=8, arg_value={%p})", (void *)buffer);
    assert_contains(LOG_OF(clSetKernelArg(rig->churn, 0, sizeof(cl_mem), &buffer)), part);
    assert_contains(LOG_OF(clSetKernelArg(rig->churn, 1, 4, &(cl_uint){26})), "arg_value={0x1a})");
    log = LOG_OF(
        clEnqueueNDRangeKernel(rig->cl.queue, rig->churn, 2, NULL, (size_t[]){4, 2}, NULL, 0, NULL, &event));
    assert_contains(
        log,
        " \"churn\", work_dim=2, global_work_offset=NULL, global_work_size={4, 2}, local_work_size=NULL");
    snprintf(part, sizeof part, "clEnqueueNDRangeKernel = CL_SUCCESS, *event=%p\n", (void *)event);
    assert_contains(log, part);
    snprintf(part, sizeof part, "clWaitForEvents(num_events=1, event_list={%p})\n", (void *)event);
    assert_contains(LOG_OF(clWaitForEvents(1, &event)), part);

    log = LOG_OF(clGetMemObjectInfo(buffer, CL_MEM_SIZE, 0, NULL, &(size_t){0}));
    assert_contains(log, "param_name=CL_MEM_SIZE, param_value_size=0, param_value=NULL");
    assert_contains(log, "*param_value_size_ret=8\n");
    const cl_queue_properties properties[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE | 64, 0};
    log = LOG_OF(clCreateCommandQueueWithProperties(rig->cl.context, rig->cl.device, properties, NULL));
    assert_contains(log, "properties={CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE|0x40, 0})\n");
    assert_line(log,
                LINE("clCreateCommandQueueWithProperties: properties has 0x40, .* \\(CL_INVALID_VALUE\\)"));
    assert_cl(clReleaseEvent(event));
    assert_cl(clReleaseMemObject(buffer));
}

static void text_stays_on_one_line(void **state) {
    const struct rig *rig = *state;
    const char *log = LOG_OF(clCreateKernel(rig->program, "a\n\"%s\"\\\033é\xff", NULL));
    assert_contains(log, "kernel_name=\"a\\n\\\"%s\\\"\\\\\\x1bé\\xff\")\n");
    assert_int_equal(count_lines(log, "^.+$"), 2);
    static char name[100000];
    memset(name, '\t', sizeof name - 1);
    log = LOG_OF(clCreateKernel(rig->program, name, NULL));
    assert_contains(log, "\\x09\"...)\n");
    assert_line(log, LINE("clCreateKernel: .* \\(CL_INVALID_KERNEL_NAME\\)"));
}

/* The call is refused before it reads the list, so the log must not be what crashes. */
static void a_wild_pointer_shows_as_an_address(void **state) {
    const struct rig *rig = *state;
    const char *log =
        LOG_OF(clEnqueueMarkerWithWaitList((cl_command_queue)rig->program, 3, (const cl_event *)64, NULL));
    assert_contains(log, "num_events_in_wait_list=3, event_wait_list=0x40, event=NULL)\n");
}

static void *wait_for(void *event) {
    clWaitForEvents(1, event);
    return NULL;
}

static void a_call_that_blocks_shows_at_once(void **state) {
    cl_event event = rig_user_event(*state);
    pthread_t waiter;
    capture_begin();
    pthread_create(&waiter, NULL, wait_for, &event);
    for (double deadline = hang_deadline(); !*captured() && !has_passed(deadline);)
        usleep(1000);
    char *while_blocked = strdup(captured());
    clSetUserEventStatus(event, CL_COMPLETE);
    pthread_join(waiter, NULL);
    clReleaseEvent(event);
    assert_line(capture_end(), LINE("clWaitForEvents = CL_SUCCESS"));
    assert_line(while_blocked, LINE("clWaitForEvents\\(.*\\)"));
    assert_lacks(while_blocked, "CL_SUCCESS");
    free(while_blocked);
}

enum {
    THREADS = 4,
    ROUNDS = 200
};

/* Each thread asks with a size of its own, which its refusals must repeat. */
static void *ask_often(void *device) {
    char value[8];
    for (int i = 0; i < ROUNDS; i++)
        clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS, (size_t)gettid() % 10 + 10, value, NULL);
    return NULL;
}

static void threads_keep_their_lines_and_reasons_apart(void **state) {
    pthread_t threads[THREADS];
    capture_begin();
    for (int i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, ask_often, ((struct rig *)*state)->cl.device);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    const char *log = capture_end();
    assert_int_equal(count_lines(log, LINE("clGetDeviceInfo\\([^()]*\\)")), THREADS * ROUNDS);
    assert_int_equal(
        count_lines(log, "^weft: \\[[0-9]*([0-9])\\] clGetDeviceInfo: param_value_size is 1\\1, [^:]*\\)$"),
        THREADS * ROUNDS);
}

static void CL_CALLBACK misbehave(cl_program program, void *unused) {
    (void)unused;
    clGetProgramInfo(program, CL_DEVICE_NAME, 0, NULL, NULL);
}

static void a_callback_leaves_the_reason_of_its_caller(void **state) {
    const struct rig *rig = *state;
    capture_begin();
    cl_program program = clCreateProgramWithSource(rig->cl.context, 1, &(const char *){"int"}, NULL, NULL);
    clBuildProgram(program, 0, NULL, "-x", misbehave, NULL);
    clReleaseProgram(program);
    const char *log = capture_end();
    assert_line(log, LINE("clGetProgramInfo: param_name is CL_DEVICE_NAME, .*"));
    assert_line(log, LINE("clBuildProgram: .*'-x' is not a build option.*"));
}

/* With only zeros for arguments, nearly every entry point refuses. None takes more than 14. */
static void every_entry_point_is_logged_and_gives_reasons(void **state) {
    typedef void entry_point(long, long, long, long, long, long, long, long, long, long, long, long, long,
                             long);
    entry_point *const *table = *(entry_point *const **)((struct rig *)*state)->cl.platform;
    int entries = 0;
    capture_begin();
    for (size_t i = 0; i < sizeof(cl_icd_dispatch) / sizeof *table; i++) {
        if (table[i])
            table[i](0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
        entries += table[i] != NULL;
    }
    const char *log = capture_end();
    const int for_direct3d = 16, never_refusing = 2; /* clUnloadCompiler and clSVMFree */
    assert_int_equal(entries, sizeof(cl_icd_dispatch) / sizeof *table - for_direct3d);
    assert_int_equal(count_lines(log, LINE("cl[A-Za-z0-9]+\\(.*\\)")), entries);
    assert_int_equal(count_lines(log, LINE("cl[A-Za-z0-9]+: .+ \\((CL_[A-Z_]+|NULL)\\)")),
                     entries - never_refusing);
    assert_lacks(log, "no reason");
}

static void the_setting_and_the_option_choose_the_level(void **state) {
    (void)state;
    assert_lacks(run_shell(0, "WEFT_LOG= weft list"), "weft: ");
    assert_lacks(run_shell(0, "weft exec --log errors weft list"), "weft: ");
    assert_shell_says(0, "WEFT_LOG= weft exec --log calls weft list", "] clGetDeviceIDs(");
    assert_shell_says(0, "WEFT_LOG='Calls ' weft list", "] clGetDeviceIDs(");
    assert_shell_says(1, "WEFT_LOG=all weft choose", "WEFT_LOG is \"all\", but must be errors or calls");
    assert_shell_says(2, "weft exec --log all true", "--log");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arguments_and_results_have_names),
        cmocka_unit_test(text_stays_on_one_line),
        cmocka_unit_test(a_wild_pointer_shows_as_an_address),
        cmocka_unit_test(a_call_that_blocks_shows_at_once),
        cmocka_unit_test(threads_keep_their_lines_and_reasons_apart),
        cmocka_unit_test(a_callback_leaves_the_reason_of_its_caller),
        cmocka_unit_test(every_entry_point_is_logged_and_gives_reasons),
        cmocka_unit_test(the_setting_and_the_option_choose_the_level),
    };
    setenv("WEFT_LOG", "calls", true);
    return cmocka_run_group_tests(tests, rig_setup, rig_teardown);
}
