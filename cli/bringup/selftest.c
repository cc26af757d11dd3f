/* `weft selftest`: tries a device layer by layer, and stops at the first that is wrong. */
#include "cli/bringup/stage.h"
#include "cli/support/progress.h"

#include <stdio.h>

static const struct stage *const stages[] = {
    &enumeration_stage, &scratch_stage, &clock_stage,  &interrupt_stage, &to_host_stage, &to_device_stage,
    &memory_stage,      &fifo_stage,    &kernel_stage, &bandwidth_stage, &latency_stage, NULL,
};

static void report_failure(struct selftest *test, const struct stage *stage, json_t *report) {
    const char *remedy = tool_take_remedy(&test->seen, stage->remedy);
    json_object_set_new(report, "expected", json_from_text(test->expected.text));
    json_object_set_new(report, "try", json_from_text(remedy));
    if (test->visit->prints)
        printf("  FAIL  %s\n        expected: %s\n        seen:     %s\n        try:      %s\n", stage->name,
               test->expected.text, test->seen.text, remedy);
}

static bool run_stage(struct selftest *test, const struct stage *stage, json_t *reports) {
    test->stage_name = stage->name;
    test->figures = json_object();
    test->expected = weft_compose("%s", stage->expected);
    stage_progress(test, 0);
    bool passed = stage->run(test);
    progress_end();

    json_t *report = json_pack("{ss sb so}", "name", stage->name, "ok", passed, "figures", test->figures);
    if (!passed)
        report_failure(test, stage, report);
    else if (test->visit->prints)
        printf("  ok    %-17s %s\n", stage->name, test->seen.text);
    json_object_set_new(report, "seen", json_from_text(test->seen.text));
    json_array_append_new(reports, report);
    return passed;
}

static bool test_device(const struct tool_visit *visit) {
    struct selftest test = {.visit = visit};
    json_t *reports = json_array();
    const struct stage *const *stage = stages;
    while (*stage && run_stage(&test, *stage, reports))
        stage++;
    if (test.driver)
        weft_driver_close(test.driver);
    else if (test.transport)
        test.transport->ops->close(test.transport);
    if (visit->prints && !*stage)
        printf("  All %td stages passed.\n", stage - stages);
    json_object_set_new(visit->report, "stages", reports);
    return !*stage;
}

static int run(int argc, char **argv) {
    return tool_run(&selftest_command, argc, argv, test_device);
}

const struct command selftest_command = {
    .name = "selftest",
    .summary = "Test each device layer by layer, and say which one is wrong",
    TOOL_COMMAND_LINE,
    .run = run,
};
