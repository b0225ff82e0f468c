/* Mistakes in declaring, binding and running a kernel. */

#include "support.h"

static const grid NUMBERS = {1, 3, 1, {1, 2, 3}};

static void wrong_declarations(void) {
    qp_input input = window(0);
    qp_kernel_builder *builder = with_input("\nfloat kernel(ivec2 p) { return missing; }", &input), *made;
    qp_sampler sampler;
    qp_kernel *kernel;

    INVALID(qp_kernel_builder_new("name", NULL, &made), "source is NULL");
    INVALID(qp_kernel_builder_new("caf\xe9", "", &made), "name is not UTF-8");
    INVALID(qp_kernel_builder_input(NULL, "v", &input), "builder is NULL");
    INVALID(qp_kernel_builder_input(builder, "v", NULL), "input is NULL");
    INVALID(qp_kernel_builder_raw(builder, NULL), "raw is NULL");
    INVALID(qp_kernel_builder_raw(builder, &(qp_raw_compute){0}), "qp_raw_compute_init");
    INVALID(qp_kernel_builder_uniform(builder, "k", "double"), "double");
    input.radius = 1;
    INVALID(qp_kernel_builder_input(builder, "v", &input), "QP_ACCESS_WINDOW");
    input = window(0), input.access = 1;
    INVALID(qp_kernel_builder_input(builder, "v", &input), "QP_ACCESS_");
    OK(qp_sampler_init(&sampler, sizeof sampler, QP_FILTER_LINEAR));
    input = window(0), input.sampler = &sampler;
    INVALID(qp_kernel_builder_input(builder, "v", &input), "a sampler needs");

    FAILS(qp_kernel_builder_build(builder, gpu, &kernel), QP_ERROR_COMPILE, "test.glsl:2");
    qp_kernel_builder_free(builder);

    input = window(SIZE_MAX);
    builder = with_input("float kernel(ivec2 p) { return u(0, 0); }", &input);
    FAILS(qp_kernel_builder_build(builder, gpu, &kernel), QP_ERROR_LIMIT_EXCEEDED, "radius");
    qp_kernel_builder_free(builder);
}

static void wrong_arguments(void) {
    const qp_input point = window(0);
    const grid pairs = noise(1, 3, 2), doubled = {1, 3, 1, {2, 4, 6}};
    const float two[] = {1, 2};
    qp_kernel_builder *builder = with_input("float kernel(ivec2 p) { return k * u(0, 0) + float(n); }", &point);
    qp_context *other = open_context(NULL, QP_PATH_AUTO);
    qp_array *src = upload(&NUMBERS), *dst = like(&NUMBERS), *foreign;
    qp_array *const twice[] = {dst, dst};
    qp_kernel *kernel;

    OK(qp_kernel_builder_uniform(builder, "k", "float"));
    OK(qp_kernel_builder_uniform(builder, "n", "int"));
    kernel = build(builder);
    OK(qp_set_int(kernel, "n", 0));
    INVALID(qp_run(kernel, dst), "k has not been set");
    OK(qp_set_float(kernel, "k", 2));
    INVALID(qp_run(kernel, dst), "u has not been bound");
    OK(qp_bind(kernel, "u", src));

    OK(qp_array_zeros(other, 1, 3, 1, &foreign));
    INVALID(qp_bind(kernel, "u", foreign), "another context");
    INVALID(qp_run(kernel, foreign), "another context");
    qp_array_free(foreign);
    qp_context_free(other);

    INVALID(qp_bind(kernel, "v", src), "no input called \"v\"");
    INVALID(qp_bind(kernel, "u", NULL), "array is NULL");
    INVALID(qp_bind(kernel, NULL, src), "name is NULL");
    INVALID(qp_bind(kernel, "u", upload(&pairs)), "has 2");
    INVALID(qp_bind_mipmaps(kernel, "u", NULL), "mipmaps is NULL");
    INVALID(qp_set_float(kernel, "K", 3), "no uniform called \"K\"; it has k, n");
    INVALID(qp_set_float(kernel, "n", 3), "declared as int; use qp_set_int");
    INVALID(qp_set_int(kernel, "k", 3), "declared as float; use qp_set_float");
    INVALID(qp_set_floats(kernel, "k", two, 2), "not 2");
    INVALID(qp_set_ints(kernel, "n", NULL, 1), "values is NULL");
    INVALID(qp_run(NULL, dst), "kernel is NULL");
    INVALID(qp_run(kernel, NULL), "dst is NULL");
    INVALID(qp_run(kernel, src), "also an input");
    INVALID(qp_run(kernel, like(&pairs)), "gives one float, but was asked for one vec2");
    INVALID(qp_run_all(kernel, twice, 2), "the same array");
    INVALID(qp_run_all(kernel, NULL, 0), "output");
    OK(qp_set_workgroups(kernel, 1, 1, 1));
    INVALID(qp_run(kernel, dst), "no raw compute kernel");
    OK(qp_set_workgroups(kernel, 0, 0, 0));

    /* None of those has changed what was bound and set. */
    OK(qp_run(kernel, dst));
    EXPECT(dst, &doubled, 0);
}

static void wrong_chains_and_steps(void) {
    static const char *const names[] = {"v", NULL};
    const qp_input point = window(0);
    const grid pairs = zeros(1, 3, 2);
    qp_kernel *widen = build(with_input("vec2 kernel(ivec2 p) { return vec2(u(0, 0)); }", &point)), *made;
    qp_context *other = open_context(NULL, QP_PATH_AUTO);
    qp_array *dst = like(&pairs);
    qp_chain *chain;

    OK(qp_bind(widen, "u", upload(&NUMBERS)));
    INVALID(qp_run_steps(widen, 2, &dst, 1), "replaces the input u");

    OK(qp_chain_new(other, &chain));
    INVALID(qp_chain_then(chain, widen, names, 1), "another context");
    qp_context_free(other);
    qp_chain_free(chain);

    OK(qp_chain_new(gpu, &chain));
    INVALID(qp_chain_then(chain, widen, names, 2), "outputs[1] is NULL");
    INVALID(qp_chain_then(NULL, widen, names, 1), "chain is NULL");
    INVALID(qp_chain_build(chain, names, 1, &made), "kernel");
    OK(qp_chain_then(chain, widen, names, 1));
    INVALID(qp_chain_build(chain, (const char *const[]){"unknown"}, 1, &made), "unknown");
    OK(qp_chain_build(chain, names, 1, &made));
    OK(qp_bind(made, "u", upload(&NUMBERS)));
    INVALID(qp_run_steps(made, 2, &dst, 1), "names of the inputs");
    qp_kernel_free(made);
    qp_chain_free(chain);
    qp_chain_free(NULL);
}

/* Builds a kernel with checking on or off, and binds its input. */
static qp_kernel *watched(const char *source, int is_checked) {
    const qp_input near = window(1);
    qp_kernel_builder *builder = with_input(source, &near);
    qp_kernel *kernel;

    OK(qp_kernel_builder_checking(builder, is_checked));
    kernel = build(builder);
    OK(qp_bind(kernel, "u", upload(&NUMBERS)));
    return kernel;
}

static void faults_are_caught(void) {
    static const char stray[] = "float kernel(ivec2 p) { return u(p.x, 0); }";
    static const char long_loop[] =
        "float kernel(ivec2 p) { float n = 0.0; while (n < 70000.0 * u(0, 0)) n += 1.0; return n; }";
    const grid turns = {1, 3, 1, {70000, 140000, 210000}};
    qp_array *dst = like(&NUMBERS);
    qp_status status;
    float sum;

    FAILS(qp_run(watched(stray, 1), dst), QP_ERROR_KERNEL_FAULT, "u(2, 0)");
    FAILS(qp_run(watched(long_loop, 1), dst), QP_ERROR_KERNEL_FAULT, "loops");
    INVALID(qp_sum(dst, &sum, 1), "the op that wrote it failed");
    CHECK(!strstr(qp_last_error(), "cancelled"));

    /* A driver either finishes the loop, or cuts it short and is found out. */
    status = qp_run(watched(long_loop, 0), dst);
    CHECK(status == QP_OK || status == QP_ERROR_KERNEL_FAULT);
    if (status == QP_OK) EXPECT(dst, &turns, 0);
}

void test_kernel_mistakes(void) {
    wrong_declarations();
    wrong_arguments();
    wrong_chains_and_steps();
    faults_are_caught();
}
