/* The settings of a context, what it tells of itself, and the doctor. */

#define _POSIX_C_SOURCE 200112L

#include <stdlib.h>

#include "support.h"

static qp_context_options defaults(void) {
    qp_context_options options;
    OK(qp_context_options_init(&options, sizeof options));
    return options;
}

static void settings_take_effect(void) {
    qp_context_options options = defaults();
    qp_context *context;
    qp_array *array;
    const qp_info *info;

    options.read_environment = 1;
    options.device = 0;
    options.max_texture_size = 64;
    options.memory_budget = 1 << 20;
    setenv("QUADPASS_PROFILE", "gles2-rgba8", 1);
    OK(qp_context_new(&options, &context));
    unsetenv("QUADPASS_PROFILE");

    OK(qp_context_info(context, &info));
    CHECK(strcmp(info->profile, "gles2-rgba8") == 0 && info->storage == QP_STORAGE_RGBA8);
    CHECK(info->max_texture_size == 64 && info->memory_budget == 1 << 20);
    CHECK(info->texture_units == 8 && info->uniform_vectors == 64 && info->precision_bits >= 24);
    CHECK(!info->compute && info->max_invocations == 0 && info->shared_memory == 0);
    CHECK(info->renderer[0] && info->vendor[0] && info->version[0]);

    FAILS(qp_context_set_path(context, QP_PATH_COMPUTE), QP_ERROR_UNSUPPORTED, "compute path");
    FAILS(qp_array_zeros(context, 1024, 1024, 4, &array), QP_ERROR_OUT_OF_MEMORY, "raise memory_budget, or free");
    qp_context_free(context);
}

static void wrong_settings_are_refused(void) {
    qp_context_options options = defaults();
    qp_context *context = gpu;

    options.profile = "gl99";
    INVALID(qp_context_new(&options, &context), "gl99");
    CHECK(context == NULL);
    options = defaults(), options.tuning = "nonsense=1";
    INVALID(qp_context_new(&options, &context), "nonsense");
    options = defaults(), options.device = -2;
    INVALID(qp_context_new(&options, &context), "device is -2");
    options = defaults(), options.device = 1000;
    FAILS(qp_context_new(&options, &context), QP_ERROR_NO_DRIVER, "1000");
    options = defaults(), options.path = 0;
    INVALID(qp_context_new(&options, &context), "QP_PATH_");
    INVALID(qp_context_new(NULL, NULL), "out is NULL");
    INVALID(qp_context_adopt(NULL, NULL, &context), "loader is NULL");
}

static void work_and_memory_are_counted(void) {
    const grid g = noise(8, 8, 4);
    qp_stats before, after;
    qp_path path;

    OK(qp_context_set_path(gpu, QP_PATH_FRAGMENT));
    OK(qp_context_path(gpu, &path));
    CHECK(path == QP_PATH_FRAGMENT);
    OK(qp_context_stats(gpu, &before, sizeof before));
    OK(qp_transpose(upload(&g), like(&g)));
    OK(qp_context_finish(gpu));
    OK(qp_context_stats(gpu, &after, sizeof after));
    CHECK(after.draws > before.draws && after.dispatches == before.dispatches);
    CHECK(after.programs_compiled > before.programs_compiled && after.allocations > before.allocations);

    before = after;
    free_all();
    OK(qp_context_trim(gpu));
    OK(qp_context_stats(gpu, &after, sizeof after));
    CHECK(after.bytes_held < before.bytes_held && after.gl_objects < before.gl_objects);
    CHECK(after.peak_bytes_held >= before.bytes_held);
    OK(qp_context_set_path(gpu, QP_PATH_AUTO));
}

static void check_passed(const qp_report *report) {
    int blurs = 0;

    CHECK(report->passed && report->status == QP_OK && report->error == NULL);
    CHECK(strcmp(report->info->profile, "gl33") == 0);
    for (const qp_check *const *each = report->checks; *each; each++) {
        const qp_check *one = *each;
        CHECK(one->passed && one->error == NULL && one->max_error <= one->tolerance);
        CHECK(one->path == QP_PATH_FRAGMENT);
        blurs += strcmp(one->name, "blur") == 0;
    }
    CHECK(blurs == 1 && isnan(report->special_values[0]->value));
}

static void the_doctor_reports_success_and_failure(void) {
    qp_context_options options = defaults();
    qp_context *context = open_context("gl33", QP_PATH_AUTO);
    qp_report *report;

    options.profile = "gl33";
    OK(qp_diagnose(&options, &report));
    check_passed(report);
    CHECK(report->devices[0]->index == 0 && report->devices[0]->interface_name[0]);
    CHECK(report->devices[0]->software == report->info->software);
    /* A software renderer always earns a word of advice. */
    CHECK(!report->info->software || report->advice[0] != NULL);
    qp_report_free(report);

    options.path = QP_PATH_COMPUTE;
    OK(qp_diagnose(&options, &report));
    CHECK(!report->passed && report->status == QP_ERROR_UNSUPPORTED && strstr(report->error, "compute path"));
    CHECK(report->info == NULL && report->checks[0] == NULL && report->devices[0] != NULL);
    qp_report_free(report);

    OK(qp_context_self_test(context, &report));
    check_passed(report);
    qp_report_free(report);

    /* The report outlives the context. */
    OK(qp_context_release(context));
    OK(qp_context_self_test(context, &report));
    qp_context_free(context);
    CHECK(!report->passed && !report->checks[0]->passed && isnan(report->checks[0]->max_error));
    CHECK(strstr(report->checks[0]->error, "released") && report->devices[0] == NULL);
    qp_report_free(report);
}

void test_contexts(void) {
    settings_take_effect();
    wrong_settings_are_refused();
    work_and_memory_are_counted();
    the_doctor_reports_success_and_failure();
}
