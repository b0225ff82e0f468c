/* Inputs that are read between their elements, and between their levels. */

#include "support.h"

static qp_kernel *sampling(const char *source, const qp_sampler *sampler, size_t radius, size_t channels) {
    qp_input input;

    OK(qp_input_init(&input, sizeof input, radius ? QP_ACCESS_WINDOW : QP_ACCESS_ANYWHERE));
    input.radius = radius;
    input.channels = channels;
    input.sampler = sampler;
    input.border_across = QP_BORDER_WRAP;
    return build(with_input(source, &input));
}

static void filters_between_elements(void) {
    static const char shift[] = "vec4 kernel(ivec2 p) { return u_sample(vec2(p) + vec2(1.25, 0.5)); }";
    const grid u = noise(3, 4, 4);
    grid nearest = u, linear = u;
    qp_array *src = upload(&u), *dst = like(&u);
    qp_sampler sampler;
    qp_kernel *kernel;

    EACH(u) {
        AT(nearest, y, x, c) = AT(u, y, (x + 1) % 4, c);
        AT(linear, y, x, c) = 0.25 * AT(u, y, x, c) + 0.75 * AT(nearest, y, x, c);
    }

    OK(qp_sampler_init(&sampler, sizeof sampler, QP_FILTER_NEAREST));
    kernel = sampling(shift, &sampler, 0, 4);
    OK(qp_bind(kernel, "u", src));
    OK(qp_run(kernel, dst));
    EXPECT(dst, &nearest, 0);

    /* First as a window, and then read anywhere, by the texture unit where that can. */
    for (int hardware = 0; hardware <= 1; hardware++) {
        OK(qp_sampler_init(&sampler, sizeof sampler, QP_FILTER_LINEAR));
        sampler.hardware = hardware;
        kernel = sampling(shift, &sampler, hardware ? 0 : 2, 4);
        dst = like(&u);
        OK(qp_bind(kernel, "u", src));
        OK(qp_run(kernel, dst));
        EXPECT(dst, &linear, hardware ? 1 / 128.0 : 1e-6);
    }
}

static void filters_between_levels(int srgb) {
    /* Column x asks for the level x / 2, before the bias, at the centre of the first element. */
    static const char source[] = "float kernel(ivec2 p) { return u_sample(vec2(0.125, 0.5), float(p.x) / 2.0); }";
    const grid u = {1, 4, 1, {0.125, 0.25, 0.5, 1}};
    grid wanted = zeros(1, 7, 1);
    double decoded[4], levels[3];
    qp_array *dst = like(&wanted);
    qp_mipmaps *mipmaps;
    qp_sampler sampler;
    qp_kernel *kernel;
    size_t count;

    OK(qp_sampler_init(&sampler, sizeof sampler, QP_FILTER_NEAREST));
    sampler.mip_filter = QP_FILTER_LINEAR;
    sampler.normalized = 1;
    sampler.srgb = srgb;
    sampler.lod_bias = -1;
    sampler.lod_clamp[0] = 0.25f;
    sampler.lod_clamp[1] = 1.75f;
    kernel = sampling(source, &sampler, 0, 1);

    OK(qp_mipmaps_new(upload(&u), srgb, &mipmaps));
    OK(qp_mipmaps_levels(mipmaps, &count));
    CHECK(count == 3);
    OK(qp_bind_mipmaps(kernel, "u", mipmaps));
    qp_mipmaps_free(mipmaps);
    OK(qp_run(kernel, dst));

    for (int i = 0; i < 4; i++) decoded[i] = srgb ? to_linear(u.numbers[i]) : u.numbers[i];
    levels[0] = decoded[0];
    levels[1] = (decoded[0] + decoded[1]) / 2;
    levels[2] = (decoded[0] + decoded[1] + decoded[2] + decoded[3]) / 4;
    EACH(wanted) {
        const double lod = fmin(fmax(x / 2.0 - 1, 0.25), 1.75);
        const int below = (int)lod;
        AT(wanted, y, x, c) = levels[below] + (lod - below) * (levels[below + 1] - levels[below]);
    }
    EXPECT(dst, &wanted, 1e-4);
}

void test_samplers(void) {
    filters_between_elements();
    filters_between_levels(0);
    filters_between_levels(1);
}
