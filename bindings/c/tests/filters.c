/* Correlation, blur, Sobel and resize, against their definitions. */

#include "support.h"

static const double TOLERANCE = 1e-5;

static grid correlated(const grid *src, const grid *weights, qp_border border, double value) {
    grid result = zeros(src->rows, src->cols, src->channels);
    EACH(result) {
        for (int i = 0; i < weights->rows; i++) {
            for (int j = 0; j < weights->cols; j++) {
                const int row = y + i - weights->rows / 2, col = x + j - weights->cols / 2;
                AT(result, y, x, c) += AT(*weights, i, j, 0) * bordered(src, row, col, c, border, border, value);
            }
        }
    }
    return result;
}

static grid gaussian(double across, double down, int radius_across, int radius_down) {
    grid weights = zeros(2 * radius_down + 1, 2 * radius_across + 1, 1);
    double total = 0;
    EACH(weights) {
        const double u = (x - radius_across) / across, v = (y - radius_down) / down;
        total += AT(weights, y, x, c) = exp(-(u * u + v * v) / 2);
    }
    EACH(weights) AT(weights, y, x, c) /= total;
    return weights;
}

static void correlation_at_every_border(void) {
    const qp_border borders[] = {
        QP_BORDER_CLAMP, QP_BORDER_REFLECT, QP_BORDER_MIRROR, QP_BORDER_WRAP, QP_BORDER_CONSTANT};
    const float across[] = {0.5f, -1, 2, 0.25f, 1}, down[] = {1, -0.5f};
    const grid g = noise(4, 6, 1);
    grid weights = zeros(2, 5, 1), wanted;
    qp_array *src = upload(&g), *dst = like(&g);
    qp_correlate_options options;
    float floats[10];

    OK(qp_correlate_options_init(&options, sizeof options));
    options.border_value = 0.75f;
    EACH(weights) AT(weights, y, x, c) = floats[y * 5 + x] = down[y] * across[x];
    for (size_t i = 0; i < COUNT(borders); i++) {
        options.border = borders[i];
        OK(qp_correlate(src, dst, floats, 2, 5, &options));
        wanted = correlated(&g, &weights, borders[i], 0.75);
        EXPECT(dst, &wanted, 8 * TOLERANCE);
    }
    dst = like(&g);
    OK(qp_correlate_separable(src, dst, across, 5, down, 2, &options));
    EXPECT(dst, &wanted, 8 * TOLERANCE);

    OK(qp_correlate(src, dst, floats, 2, 5, NULL));
    wanted = correlated(&g, &weights, QP_BORDER_CLAMP, 0);
    EXPECT(dst, &wanted, 8 * TOLERANCE);
}

static void expect_blur(const grid *g, const qp_blur_options *options, const grid *wanted, double tolerance) {
    qp_array *dst = like(g);
    OK(qp_blur(upload(g), dst, options));
    EXPECT(dst, wanted, tolerance);
}

static void blur_by_axis_radius_and_border(void) {
    const grid g = noise(6, 7, 1);
    grid weights = gaussian(1, 1, 4, 4), wanted = correlated(&g, &weights, QP_BORDER_CLAMP, 0);
    qp_blur_options options;

    OK(qp_blur_options_init(&options, sizeof options, 1));
    expect_blur(&g, &options, &wanted, TOLERANCE);

    options.sigma_down = 3;
    options.radius = 2;
    options.border = QP_BORDER_CONSTANT;
    options.border_value = 0.5f;
    weights = gaussian(1, 3, 2, 2);
    wanted = correlated(&g, &weights, QP_BORDER_CONSTANT, 0.5);
    expect_blur(&g, &options, &wanted, TOLERANCE);
}

static void blur_by_the_two_approximations(void) {
    grid g = noise(6, 7, 1), weights = gaussian(8 / sqrt(18), 8 / sqrt(18), 8, 8);
    grid wanted = correlated(&g, &weights, QP_BORDER_CLAMP, 0);
    qp_blur_options options;

    /* With a radius of 8 the taps fall on elements, and have these weights whatever the sigma. */
    OK(qp_blur_options_init(&options, sizeof options, 1));
    options.method = QP_BLUR_FIXED_TAPS;
    options.radius = 8;
    expect_blur(&g, &options, &wanted, TOLERANCE);

    /* Boxes of two average these stripes away. An exact blur of this sigma would leave 0.007 of them. */
    g = wanted = zeros(12, 12, 1);
    EACH(g) AT(g, y, x, c) = x % 2, AT(wanted, y, x, c) = 0.5;
    OK(qp_blur_options_init(&options, sizeof options, 1.05));
    options.method = QP_BLUR_DOWNSAMPLE;
    options.downsample = 2;
    options.border = QP_BORDER_WRAP;
    expect_blur(&g, &options, &wanted, TOLERANCE);
}

static void blur_with_alpha_and_in_linear_light(void) {
    const grid g = noise(4, 5, 2), weights = gaussian(0.5, 0.5, 2, 2);
    grid changed = g, wanted;
    qp_blur_options options;

    OK(qp_blur_options_init(&options, sizeof options, 0.5));
    options.alpha_input = QP_ALPHA_STRAIGHT;
    options.alpha_output = QP_ALPHA_PREMULTIPLIED;
    EACH(g) AT(changed, y, x, 0) = AT(g, y, x, 0) * AT(g, y, x, 1);
    wanted = correlated(&changed, &weights, QP_BORDER_CLAMP, 0);
    expect_blur(&g, &options, &wanted, TOLERANCE);

    options.alpha_input = options.alpha_output = QP_ALPHA_NONE;
    options.linear_light = 1;
    EACH(g) AT(changed, y, x, c) = to_linear(AT(g, y, x, c));
    wanted = correlated(&changed, &weights, QP_BORDER_CLAMP, 0);
    EACH(g) AT(wanted, y, x, c) = to_srgb(AT(wanted, y, x, c));
    /* The driver's `pow` comes into it twice. */
    expect_blur(&g, &options, &wanted, 10 * TOLERANCE);
}

static const grid SOBEL_X = {3, 3, 1, {-1, 0, 1, -2, 0, 2, -1, 0, 1}};
static const grid SOBEL_Y = {3, 3, 1, {-1, -2, -1, 0, 0, 0, 1, 2, 1}};

static void sobel_of_every_output(void) {
    grid g = noise(4, 5, 1), dx, dy, wanted = g;
    qp_array *src, *dst = like(&g);
    qp_sobel_options options;

    /* A ramp under the noise keeps the direction well defined, and away from its jump at pi. */
    EACH(g) AT(g, y, x, c) = (AT(g, y, x, c) + 2 * x) / 16;
    src = upload(&g);
    dx = correlated(&g, &SOBEL_X, QP_BORDER_CLAMP, 0);
    dy = correlated(&g, &SOBEL_Y, QP_BORDER_CLAMP, 0);

    OK(qp_sobel(src, dst, NULL));
    EACH(g) AT(wanted, y, x, c) = hypot(AT(dx, y, x, c), AT(dy, y, x, c));
    EXPECT(dst, &wanted, TOLERANCE);

    OK(qp_sobel_options_init(&options, sizeof options));
    options.output = QP_SOBEL_DIRECTION;
    OK(qp_sobel(src, dst, &options));
    EACH(g) AT(wanted, y, x, c) = atan2(AT(dy, y, x, c), AT(dx, y, x, c));
    EXPECT(dst, &wanted, 1e-3);

    options.output = QP_SOBEL_DY;
    options.border = QP_BORDER_CONSTANT;
    options.border_value = 0.25f;
    OK(qp_sobel(src, dst, &options));
    wanted = correlated(&g, &SOBEL_Y, QP_BORDER_CONSTANT, 0.25);
    EXPECT(dst, &wanted, TOLERANCE);
}

static void sobel_of_luma_with_alpha_kept(void) {
    const grid g = noise(4, 5, 4);
    grid luma = zeros(4, 5, 1), wanted = g;
    qp_array *dst = like(&g);
    qp_sobel_options options;

    OK(qp_sobel_options_init(&options, sizeof options));
    options.output = QP_SOBEL_DX;
    options.gray = options.keep_alpha = 1;
    OK(qp_sobel(upload(&g), dst, &options));
    EACH(luma) AT(luma, y, x, c) = 0.2126 * AT(g, y, x, 0) + 0.7152 * AT(g, y, x, 1) + 0.0722 * AT(g, y, x, 2);
    luma = correlated(&luma, &SOBEL_X, QP_BORDER_CLAMP, 0);
    EACH(g) AT(wanted, y, x, c) = c < 3 ? AT(luma, y, x, 0) : AT(g, y, x, 3);
    EXPECT(dst, &wanted, TOLERANCE);
}

static void resize_by_every_interpolation(void) {
    /* Halving the rows and taking a third of the columns gives three different results. */
    const grid g = noise(4, 6, 1);
    grid nearest = zeros(2, 2, 1), linear = nearest, area = nearest;
    qp_array *src = upload(&g), *dst = like(&area);

    EACH(area) {
        AT(nearest, y, x, c) = AT(g, 2 * y + 1, 3 * x + 1, c);
        AT(linear, y, x, c) = (AT(g, 2 * y, 3 * x + 1, c) + AT(g, 2 * y + 1, 3 * x + 1, c)) / 2;
    }
    EACH(g) AT(area, y / 2, x / 3, c) += AT(g, y, x, c) / 6;
    OK(qp_resize(src, dst, QP_INTERPOLATION_NEAREST));
    EXPECT(dst, &nearest, 0);
    OK(qp_resize(src, dst, QP_INTERPOLATION_LINEAR));
    EXPECT(dst, &linear, TOLERANCE);
    OK(qp_resize(src, dst, QP_INTERPOLATION_AREA));
    EXPECT(dst, &area, TOLERANCE);
}

void test_filters(void) {
    correlation_at_every_border();
    blur_by_axis_radius_and_border();
    blur_by_the_two_approximations();
    blur_with_alpha_and_in_linear_light();
    sobel_of_every_output();
    sobel_of_luma_with_alpha_kept();
    resize_by_every_interpolation();
}
