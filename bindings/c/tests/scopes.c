/* Between `qp_begin` and `qp_end`, the first failure stops all later work. */

#include "support.h"

static const grid NUMBERS = {2, 2, 1, {1, 2, 3, 4}};
static const grid TURNED = {2, 2, 1, {1, 3, 2, 4}};

static void later_calls_do_nothing(void) {
    const float zero = 0;
    qp_array *src = upload(&NUMBERS), *dst = like(&NUMBERS), *made = src;
    qp_blur_options blur;
    float sum = -1;

    OK(qp_begin(gpu));
    OK(qp_transpose(src, dst));
    FAILS(qp_evaluate("1 +", NULL, 0, src), QP_ERROR_COMPILE, "1 +");
    CHECK(qp_fill(dst, &zero, 1) == QP_ERROR_COMPILE);
    CHECK(qp_sum(src, &sum, 1) == QP_ERROR_COMPILE && sum == -1);
    CHECK(qp_array_zeros(gpu, 1, 1, 1, &made) == QP_ERROR_COMPILE && made == NULL);
    CHECK(qp_transpose(NULL, NULL) == QP_ERROR_COMPILE && qp_end(NULL) == QP_ERROR_COMPILE);
    CHECK(qp_blur_options_init(&blur, sizeof blur, 2) == QP_ERROR_COMPILE && blur.sigma_down == 2);
    CHECK(qp_end(gpu) == QP_ERROR_COMPILE);
    CHECK(strstr(qp_last_error(), "qp_evaluate: "));

    EXPECT(dst, &TURNED, 0);
    OK(qp_begin(gpu));
    OK(qp_transpose(dst, src));
    OK(qp_end(gpu));
    EXPECT(src, &NUMBERS, 0);
}

static void a_failure_with_no_context_reaches_the_outermost_scope(void) {
    OK(qp_begin(gpu));
    OK(qp_begin(gpu));
    INVALID(qp_transpose(NULL, NULL), "src is NULL");
    CHECK(qp_end(gpu) == QP_ERROR_INVALID_ARGUMENT);
    CHECK(qp_begin(gpu) == QP_ERROR_INVALID_ARGUMENT && qp_end(gpu) == QP_ERROR_INVALID_ARGUMENT);
    CHECK(qp_context_finish(gpu) == QP_ERROR_INVALID_ARGUMENT);
    CHECK(qp_end(gpu) == QP_ERROR_INVALID_ARGUMENT);
    OK(qp_context_finish(gpu));
}

static void scopes_that_cannot_begin_or_end(void) {
    qp_context *other = open_context(NULL, QP_PATH_AUTO);

    INVALID(qp_end(gpu), "in no scope");
    INVALID(qp_end(NULL), "context is NULL");
    OK(qp_context_finish(gpu));

    OK(qp_begin(gpu));
    INVALID(qp_end(other), "in no scope");
    CHECK(qp_end(gpu) == QP_ERROR_INVALID_ARGUMENT);

    OK(qp_begin(gpu));
    INVALID(qp_begin(other), "another context is in a scope");
    CHECK(!strstr(qp_last_error(), "callback"));
    CHECK(qp_end(other) == QP_ERROR_INVALID_ARGUMENT && qp_end(gpu) == QP_ERROR_INVALID_ARGUMENT);

    /* A program that checks only `qp_end` learns that `qp_begin` failed. */
    OK(qp_context_release(other));
    FAILS(qp_begin(other), QP_ERROR_CONTEXT_LOST, "released");
    CHECK(qp_context_finish(gpu) == QP_ERROR_CONTEXT_LOST);
    CHECK(qp_end(other) == QP_ERROR_CONTEXT_LOST);
    OK(qp_context_finish(gpu));
    qp_context_free(other);
}

static void a_scope_of_no_context_has_failed_from_the_start(void) {
    qp_context_options options;
    qp_context *missing;
    qp_array *made;

    OK(qp_context_options_init(&options, sizeof options));
    options.device = 1000;
    FAILS(qp_context_new(&options, &missing), QP_ERROR_NO_DRIVER, "1000");
    FAILS(qp_begin(missing), QP_ERROR_NO_DRIVER, "context is NULL");
    CHECK(qp_array_zeros(gpu, 1, 1, 1, &made) == QP_ERROR_NO_DRIVER && made == NULL);
    CHECK(qp_end(missing) == QP_ERROR_NO_DRIVER);
    CHECK(strstr(qp_last_error(), "qp_begin: ") && strstr(qp_last_error(), "1000"));
    OK(qp_context_finish(gpu));

    /* Once a context has opened, that cause is out of date. */
    qp_context_free(open_context(NULL, QP_PATH_AUTO));
    OK(qp_begin(gpu));
    INVALID(qp_begin(NULL), "context is NULL");
    CHECK(qp_end(NULL) == QP_ERROR_INVALID_ARGUMENT);
    CHECK(qp_end(gpu) == QP_ERROR_INVALID_ARGUMENT);
    CHECK(strcmp(qp_last_error(), "qp_begin: context is NULL") == 0);
    OK(qp_context_finish(gpu));
}

static void a_release_works_in_a_scope_that_has_failed(void) {
    qp_context *other = open_context(NULL, QP_PATH_AUTO);
    qp_array *array;
    qp_stats stats;

    OK(qp_begin(other));
    OK(qp_array_zeros(other, 1, 1, 1, &array));
    INVALID(qp_transpose(array, NULL), "dst is NULL");
    CHECK(qp_context_release(other) == QP_ERROR_INVALID_ARGUMENT);
    CHECK(qp_end(other) == QP_ERROR_INVALID_ARGUMENT);

    OK(qp_context_stats(other, &stats, sizeof stats));
    CHECK(stats.gl_objects == 0);
    FAILS(qp_context_finish(other), QP_ERROR_CONTEXT_LOST, "released");
    qp_array_free(array);
    qp_context_free(other);
}

static void freeing_a_context_ends_its_scopes(void) {
    qp_context *other = open_context(NULL, QP_PATH_AUTO);
    qp_array *survivor;

    OK(qp_begin(other));
    OK(qp_begin(other));
    OK(qp_array_zeros(other, 1, 1, 1, &survivor));
    INVALID(qp_transpose(survivor, NULL), "dst is NULL");
    qp_context_free(other);

    OK(qp_begin(gpu));
    OK(qp_end(gpu));
    qp_array_free(survivor);
}

void test_scopes(void) {
    later_calls_do_nothing();
    a_failure_with_no_context_reaches_the_outermost_scope();
    scopes_that_cannot_begin_or_end();
    a_scope_of_no_context_has_failed_from_the_start();
    a_release_works_in_a_scope_that_has_failed();
    freeing_a_context_ends_its_scopes();
}
