/* Frees in any order and on any thread, and other threads' calls. */

#include <pthread.h>

#include "support.h"

static const grid NUMBERS = {1, 3, 1, {1, 2, 3}};
static const grid DOUBLED = {1, 3, 1, {2, 4, 6}};
static const char DOUBLE[] = "float kernel(ivec2 p) { return 2.0 * u(0, 0); }";

/* One of each kind of handle that belongs to a context, or builds for one. */
typedef struct {
    qp_context *context;
    qp_array *src, *dst;
    qp_int_array *ints;
    qp_mipmaps *mipmaps;
    qp_kernel_builder *builder;
    qp_kernel *kernel;
} handles;

static handles make_handles(void) {
    const qp_input point = window(0);
    const float numbers[] = {1, 2, 3};
    handles h;

    h.context = open_context(NULL, QP_PATH_AUTO);
    h.builder = with_input(DOUBLE, &point);
    OK(qp_array_upload(h.context, 1, 3, 1, QP_SAMPLE_F32, numbers, sizeof numbers, 0, &h.src));
    OK(qp_array_zeros(h.context, 1, 3, 1, &h.dst));
    OK(qp_int_array_from_floats(h.src, &h.ints));
    OK(qp_mipmaps_new(h.src, 0, &h.mipmaps));
    OK(qp_kernel_builder_build(h.builder, h.context, &h.kernel));
    OK(qp_bind(h.kernel, "u", h.src));
    return h;
}

static void *free_handles(void *pointer) {
    const handles *h = pointer;
    qp_context_free(h->context);
    qp_array_free(h->src);
    qp_array_free(h->dst);
    qp_int_array_free(h->ints);
    qp_mipmaps_free(h->mipmaps);
    qp_kernel_builder_free(h->builder);
    qp_kernel_free(h->kernel);
    return NULL;
}

static void on_another_thread(void *(*work)(void *), void *argument) {
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, work, argument) == 0 && pthread_join(thread, NULL) == 0);
}

static void frees_take_null_and_any_order(void) {
    handles h = make_handles();
    qp_array *junk;

    /* The kernel keeps its input, so a new array must not be given that one's memory. */
    qp_array_free(h.src);
    OK(qp_array_zeros(h.context, 1, 3, 1, &junk));
    qp_context_free(h.context);
    h.src = NULL;
    h.context = NULL;
    OK(qp_run(h.kernel, h.dst));
    EXPECT(h.dst, &DOUBLED, 0);
    free_handles(&h);
    qp_array_free(junk);

    memset(&h, 0, sizeof h);
    free_handles(&h);
    qp_report_free(NULL);
}

static void a_released_context_does_no_more(void) {
    handles h = make_handles();
    float sum;

    OK(qp_context_release(h.context));
    OK(qp_context_release(h.context));
    FAILS(qp_run(h.kernel, h.dst), QP_ERROR_CONTEXT_LOST, "released");
    FAILS(qp_sum(h.src, &sum, 1), QP_ERROR_CONTEXT_LOST, "released");
    free_handles(&h);
}

static void *misuse(void *pointer) {
    const handles *h = pointer;
    handles own = make_handles();
    size_t size;

    CHECK(strcmp(qp_last_error(), "") == 0);
    FAILS(qp_begin(h->context), QP_ERROR_WRONG_THREAD, "context was made on another thread");
    CHECK(qp_run(own.kernel, own.dst) == QP_ERROR_WRONG_THREAD);
    CHECK(qp_end(h->context) == QP_ERROR_WRONG_THREAD);
    FAILS(qp_end(h->context), QP_ERROR_WRONG_THREAD, "context");
    FAILS(qp_transpose(h->src, own.dst), QP_ERROR_WRONG_THREAD, "src");
    FAILS(qp_sort(own.src, h->dst, QP_ALONG_ALL), QP_ERROR_WRONG_THREAD, "dst");
    FAILS(qp_int_array_shape(h->ints, &size, NULL, NULL), QP_ERROR_WRONG_THREAD, "array");
    FAILS(qp_mipmaps_levels(h->mipmaps, &size), QP_ERROR_WRONG_THREAD, "mipmaps");
    FAILS(qp_kernel_builder_checking(h->builder, 1), QP_ERROR_WRONG_THREAD, "builder");
    FAILS(qp_run(h->kernel, own.dst), QP_ERROR_WRONG_THREAD, "kernel");
    FAILS(qp_bind(own.kernel, "u", h->src), QP_ERROR_WRONG_THREAD, "array");

    OK(qp_run(own.kernel, own.dst));
    EXPECT(own.dst, &DOUBLED, 0);
    return free_handles(&own);
}

static void other_threads_are_refused_and_have_their_own_errors(void) {
    handles h = make_handles();

    INVALID(qp_run(h.kernel, NULL), "is NULL");
    OK(qp_begin(h.context));
    on_another_thread(misuse, &h);
    OK(qp_run(h.kernel, h.dst));
    OK(qp_end(h.context));
    CHECK(strncmp(qp_last_error(), "qp_run: ", 8) == 0);
    EXPECT(h.dst, &DOUBLED, 0);
    free_handles(&h);
}

static uint64_t bytes_held(void) {
    qp_stats stats;
    OK(qp_context_trim(gpu));
    OK(qp_context_stats(gpu, &stats, sizeof stats));
    return stats.bytes_held;
}

static void another_thread_may_free(void) {
    enum { THREADS = 8 };
    const uint64_t before = bytes_held();
    handles all = make_handles(), each[THREADS];
    pthread_t threads[THREADS];

    on_another_thread(free_handles, &all);

    /* These frees come while this thread is at work in their context. */
    memset(each, 0, sizeof each);
    for (int i = 0; i < THREADS; i++) OK(qp_array_zeros(gpu, 64, 64, 4, &each[i].src));
    CHECK(bytes_held() > before);
    for (int i = 0; i < THREADS; i++) {
        CHECK(pthread_create(&threads[i], NULL, free_handles, &each[i]) == 0);
        EXPECT(upload(&NUMBERS), &NUMBERS, 0);
    }
    for (int i = 0; i < THREADS; i++) CHECK(pthread_join(threads[i], NULL) == 0);
    free_all();
    CHECK(bytes_held() == before);
}

static void *make_and_end(void *pointer) {
    *(handles *)pointer = make_handles();
    return NULL;
}

static void *have_freed_and_end(void *unused) {
    handles h = make_handles();
    on_another_thread(free_handles, &h);
    return unused;
}

static void handles_may_outlive_their_thread(void) {
    handles h;

    on_another_thread(make_and_end, &h);
    /* The system may give the next thread the ended one's id. */
    on_another_thread(misuse, &h);
    free_handles(&h);

    /* Here a whole context closes as its thread ends. Others must go on working. */
    on_another_thread(have_freed_and_end, NULL);
    EXPECT(upload(&NUMBERS), &NUMBERS, 0);
}

void test_lifetimes(void) {
    frees_take_null_and_any_order();
    a_released_context_does_no_more();
    other_threads_are_refused_and_have_their_own_errors();
    another_thread_may_free();
    handles_may_outlive_their_thread();
}
