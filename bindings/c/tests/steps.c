/* Many steps in one call, expressions as kernels, and chains. */

#include "support.h"

static void steps_of_two_fields(void) {
    static const char source[] =
        "void kernel(ivec2 p, out float next_u, out float next_v) {\n"
        "    next_u = 0.5 * (u(-1, 0) + u(0, 1));\n"
        "    next_v = v(0, 0) + u(0, 0) * float(step_index);\n"
        "}";
    const qp_input near = window(1), point = window(0);
    const grid first_u = noise(5, 6, 1), first_v = noise(5, 6, 1);
    grid u = first_u, v = first_v;
    qp_array *bound = upload(&u), *const outputs[] = {like(&u), like(&v)};
    qp_kernel_builder *builder = with_input(source, &near);
    qp_kernel *kernel;

    OK(qp_kernel_builder_input(builder, "v", &point));
    kernel = build(builder);
    OK(qp_bind(kernel, "u", bound));
    OK(qp_bind(kernel, "v", upload(&v)));
    OK(qp_set_step_index(kernel, 2));
    OK(qp_run_steps(kernel, 5, outputs, 2));

    for (int step = 2; step < 7; step++) {
        const grid old = u;
        EACH(u) {
            const double left = bordered(&old, y, x - 1, c, QP_BORDER_CLAMP, QP_BORDER_CLAMP, 0);
            const double below = bordered(&old, y + 1, x, c, QP_BORDER_CLAMP, QP_BORDER_CLAMP, 0);
            AT(u, y, x, c) = (left + below) / 2;
            AT(v, y, x, c) += AT(old, y, x, c) * step;
        }
    }
    EXPECT(outputs[0], &u, 1e-6);
    EXPECT(outputs[1], &v, 1e-5);
    EXPECT(bound, &first_u, 0);

    OK(qp_run_steps(kernel, 0, outputs, 2));
    EXPECT(outputs[1], &first_v, 0);
}

static void an_output_may_be_its_own_field(void) {
    static const char source[] =
        "void kernel(ivec2 p, out float next_u, out float next_v) { next_u = u(-1, 0); next_v = v(0, 0) + u(0, 0); }";
    const qp_input near = window(1), point = window(0);
    const grid first_u = {1, 5, 1, {1, 2, 3, 4, 5}}, first_v = zeros(1, 5, 1), wide = zeros(1, 6, 1);
    const grid last_u = {1, 5, 1, {1, 1, 1, 1, 2}}, last_v = {1, 5, 1, {3, 4, 6, 9, 12}};
    qp_array *u = upload(&first_u), *v = upload(&first_v);
    qp_array *const fields[] = {u, v}, *const crossed[] = {v, u}, *const twice[] = {u, u};
    qp_array *const mismatched[] = {u, like(&wide)};
    qp_kernel_builder *builder = with_input(source, &near);
    qp_kernel *kernel;

    OK(qp_kernel_builder_input(builder, "v", &point));
    kernel = build(builder);
    OK(qp_bind(kernel, "u", u));
    OK(qp_bind(kernel, "v", v));
    OK(qp_run_steps(kernel, 1, fields, 2));
    OK(qp_run_steps(kernel, 0, fields, 2));
    OK(qp_run_steps(kernel, 2, fields, 2));

    INVALID(qp_run_steps(kernel, 1, crossed, 2), "outputs[0] is also an input");
    INVALID(qp_run_steps(kernel, 1, twice, 2), "outputs[1] is the same array as outputs[0]");
    INVALID(qp_run_steps(kernel, 1, mismatched, 2), "1x6");
    INVALID(qp_run_all(kernel, fields, 2), "also an input");
    EXPECT(u, &last_u, 0);
    EXPECT(v, &last_v, 0);
}

static void a_chain_of_a_kernel_and_an_expression(void) {
    static const char *const slope[] = {"slope"}, *const state[] = {"u"};
    const qp_input near = window(1), point = window(0);
    grid u = noise(4, 6, 1);
    qp_array *dst = like(&u);
    qp_kernel_builder *builder;
    qp_kernel *both;
    qp_chain *chain;

    OK(qp_kernel_builder_expression("u + rate * slope", &builder));
    OK(qp_kernel_builder_input(builder, "u", &point));
    OK(qp_kernel_builder_input(builder, "slope", &point));
    OK(qp_kernel_builder_uniform(builder, "rate", "float"));

    OK(qp_chain_new(gpu, &chain));
    OK(qp_chain_then(chain, build(with_input("float kernel(ivec2 p) { return u(1, 0) - u(0, 0); }", &near)), slope, 1));
    OK(qp_chain_then(chain, build(builder), state, 1));
    OK(qp_chain_build(chain, state, 1, &both));
    qp_chain_free(chain);

    OK(qp_bind(both, "u", upload(&u)));
    OK(qp_set_float(both, "rate", 0.25f));
    OK(qp_run_steps(both, 3, &dst, 1));
    qp_kernel_free(both);

    /* Each element reads only the one to its right, which has not been changed yet. */
    for (int step = 0; step < 3; step++) {
        EACH(u) AT(u, y, x, c) += 0.25 * (AT(u, y, x + 1 < u.cols ? x + 1 : x, c) - AT(u, y, x, c));
    }
    EXPECT(dst, &u, 1e-6);
}

void test_steps(void) {
    steps_of_two_fields();
    an_output_may_be_its_own_field();
    a_chain_of_a_kernel_and_an_expression();
}
