/* Users' kernels: their inputs, uniforms and outputs. */

#include "support.h"

static void every_kind_of_access(void) {
    const grid u = noise(4, 5, 2), table = noise(2, 9, 1), column = noise(4, 1, 1);
    grid wanted = u;
    qp_input near = window(2), other;
    qp_kernel_builder *builder;
    qp_kernel *kernel;
    qp_array *dst = like(&u);

    near.channels = 2;
    near.border_across = QP_BORDER_WRAP;
    near.border_down = QP_BORDER_CONSTANT;
    near.border_value = 3;
    builder = with_input("vec2 kernel(ivec2 p) { return u(2, -1) * gain(0, 0) + table_at(ivec2(8 - p.x, 1)); }", &near);
    OK(qp_input_init(&other, sizeof other, QP_ACCESS_ANYWHERE));
    OK(qp_kernel_builder_input(builder, "table", &other));
    OK(qp_input_init(&other, sizeof other, QP_ACCESS_BROADCAST));
    OK(qp_kernel_builder_input(builder, "gain", &other));
    kernel = build(builder);

    OK(qp_bind(kernel, "gain", upload(&column)));
    OK(qp_bind(kernel, "table", upload(&table)));
    OK(qp_bind(kernel, "u", upload(&u)));
    OK(qp_run(kernel, dst));
    EACH(u) {
        const double read = bordered(&u, y - 1, x + 2, c, QP_BORDER_WRAP, QP_BORDER_CONSTANT, 3);
        AT(wanted, y, x, c) = read * AT(column, y, 0, 0) + AT(table, 1, 8 - x, 0);
    }
    EXPECT(dst, &wanted, 1e-5);
}

static void every_type_of_uniform(void) {
    static const char *const declared[][2] = {
        {"f1", "float"}, {"f2", "vec2"},  {"f3", "vec3"},  {"f4", "vec4"}, {"fs", "vec2[2]"}, {"i1", "int"},
        {"i2", "ivec2"}, {"i3", "ivec3"}, {"i4", "ivec4"}, {"is", "int[2]"}, {"b1", "bool"},  {"bs", "bool[2]"}};
    static const char source[] =
        "vec4 kernel(ivec2 p) {\n"
        "    if (p.x == 0) return vec4(f1, f3);\n"
        "    if (p.x == 1) return f4;\n"
        "    if (p.x == 2) return vec4(f2, fs[1]);\n"
        "    if (p.x == 3) return vec4(i1, i3);\n"
        "    if (p.x == 4) return vec4(i4);\n"
        "    if (p.x == 5) return vec4(i2, is[0], is[1]);\n"
        "    return vec4(b1, bs[0], bs[1], step_index);\n"
        "}";
    const float floats[] = {0.5f, 1.5f, 2.5f, 3.5f};
    const int32_t ints[] = {0, -2, 3, 4};
    grid wanted = {1, 7, 4, {9.5, 0.5, 1.5, 2.5,  0.5, 1.5, 2.5, 3.5,  0.5, 1.5, 2.5, 3.5,
                             -7, 0, -2, 3,        0, -2, 3, 4,         -2, 3, 3, 4,         1, 0, 1, 0}};
    qp_kernel_builder *builder;
    qp_kernel *kernel;
    qp_array *dst = like(&wanted);

    OK(qp_kernel_builder_new("uniforms", source, &builder));
    for (size_t i = 0; i < COUNT(declared); i++) OK(qp_kernel_builder_uniform(builder, declared[i][0], declared[i][1]));
    kernel = build(builder);

    OK(qp_set_float(kernel, "f1", 9.5f));
    OK(qp_set_floats(kernel, "f2", floats, 2));
    OK(qp_set_floats(kernel, "f3", floats, 3));
    OK(qp_set_floats(kernel, "f4", floats, 4));
    OK(qp_set_floats(kernel, "fs", floats, 4));
    OK(qp_set_int(kernel, "i1", -7));
    OK(qp_set_ints(kernel, "i2", ints + 1, 2));
    OK(qp_set_ints(kernel, "i3", ints, 3));
    OK(qp_set_ints(kernel, "i4", ints, 4));
    OK(qp_set_ints(kernel, "is", ints + 2, 2));
    OK(qp_set_int(kernel, "b1", 256));
    OK(qp_set_ints(kernel, "bs", ints, 2));
    OK(qp_run(kernel, dst));
    EXPECT(dst, &wanted, 0);

    /* What is not set again stays. */
    OK(qp_set_float(kernel, "f1", -1));
    OK(qp_set_step_index(kernel, 41));
    OK(qp_run(kernel, dst));
    AT(wanted, 0, 0, 0) = -1;
    AT(wanted, 0, 6, 3) = 41;
    EXPECT(dst, &wanted, 0);
}

static void several_outputs(void) {
    const qp_input point = window(0);
    const grid u = noise(3, 5, 1);
    grid twice = u, place = zeros(3, 5, 2);
    qp_array *const outputs[] = {like(&twice), like(&place)};
    qp_kernel *kernel = build(with_input(
        "void kernel(ivec2 p, out float twice, out vec2 place) { twice = 2.0 * u(0, 0); place = vec2(p); }", &point));

    OK(qp_bind(kernel, "u", upload(&u)));
    OK(qp_run_all(kernel, outputs, 2));
    EACH(twice) AT(twice, y, x, c) *= 2;
    EACH(place) AT(place, y, x, c) = c == 0 ? x : y;
    EXPECT(outputs[0], &twice, 0);
    EXPECT(outputs[1], &place, 0);
}

static void a_raw_kernel_or_its_fallback(void) {
    /* The two differ in their second channel, which tells the test which one ran. */
    static const char raw[] = "void main() { ivec2 p = ivec2(gl_GlobalInvocationID.xy); store(p, vec2(u_at(p), 1.0)); }";
    static const char fallback[] = "vec2 kernel(ivec2 p) { return vec2(u(0, 0), 2.0); }";
    const qp_input point = window(0);
    const grid u = noise(4, 8, 1);
    grid wanted = zeros(4, 8, 2);
    qp_kernel_builder *builder = with_input(raw, &point);
    qp_kernel *kernel;
    qp_array *dst = like(&wanted);
    qp_raw_compute compute;
    qp_path path;

    OK(qp_context_path(gpu, &path));
    OK(qp_raw_compute_init(&compute, sizeof compute, 4, 2, 1));
    compute.channels = 2;
    compute.fallback = fallback;
    OK(qp_kernel_builder_raw(builder, &compute));
    kernel = build(builder);
    OK(qp_bind(kernel, "u", upload(&u)));

    /* One workgroup across and two down cover the left half. A fallback ignores that. */
    OK(qp_set_workgroups(kernel, 1, 2, 1));
    OK(qp_run(kernel, dst));
    EACH(wanted) {
        if (path == QP_PATH_FRAGMENT) AT(wanted, y, x, c) = c == 0 ? AT(u, y, x, 0) : 2;
        else if (x < 4) AT(wanted, y, x, c) = c == 0 ? AT(u, y, x, 0) : 1;
    }
    EXPECT(dst, &wanted, 0);

    OK(qp_set_workgroups(kernel, 0, 0, 0));
    OK(qp_run(kernel, dst));
    EACH(wanted) AT(wanted, y, x, c) = c == 0 ? AT(u, y, x, 0) : path == QP_PATH_COMPUTE ? 1 : 2;
    EXPECT(dst, &wanted, 0);
}

static void a_source_that_declares_for_itself(void) {
    static const char source[] =
        "#include \"turn.glsl\"\n"
        "#pragma quadpass input vec2 u point\n"
        "uniform float gain = GAIN;\n"
        "vec2 kernel(ivec2 p) { return gain * float(ONE) * turned(u(0, 0)); }";
    const float columns[] = {1, 2, 3, 4};
    const grid u = noise(3, 4, 2);
    grid wanted = u;
    qp_kernel_builder *builder;
    qp_kernel *kernel;
    qp_array *dst = like(&u);

    OK(qp_kernel_builder_new("fx/k.glsl", source, &builder));
    OK(qp_kernel_builder_define(builder, "GAIN", "0.5"));
    OK(qp_kernel_builder_define(builder, "ONE", NULL));
    OK(qp_kernel_builder_include(builder, "fx/turn.glsl", "uniform mat2 m; vec2 turned(vec2 v) { return m * v; }"));
    kernel = build(builder);

    OK(qp_bind(kernel, "u", upload(&u)));
    OK(qp_set_floats(kernel, "m", columns, 4));
    OK(qp_run(kernel, dst));
    EACH(u) AT(wanted, y, x, c) = 0.5 * (columns[c] * AT(u, y, x, 0) + columns[2 + c] * AT(u, y, x, 1));
    EXPECT(dst, &wanted, 1e-5);
}

void test_kernels(void) {
    a_source_that_declares_for_itself();
    every_kind_of_access();
    every_type_of_uniform();
    several_outputs();
    a_raw_kernel_or_its_fallback();
}
