/* Products, expressions and the FFT, against their definitions. */

#include <complex.h>

#include "support.h"

static grid product(const grid *a, const grid *b) {
    grid result = zeros(a->rows, b->cols, 1);
    EACH(result) {
        for (int k = 0; k < a->cols; k++) AT(result, y, x, c) += AT(*a, y, k, 0) * AT(*b, k, x, 0);
    }
    return result;
}

static qp_array *upload_transposed(const grid *g) {
    grid turned = zeros(g->cols, g->rows, 1);
    EACH(turned) AT(turned, y, x, c) = AT(*g, x, y, c);
    return upload(&turned);
}

static void matmul_with_every_option(void) {
    const grid a = noise(3, 5, 1), b = noise(5, 4, 1), before = noise(3, 4, 1), ab = product(&a, &b);
    grid wanted = ab;
    qp_array *dst = like(&ab);
    qp_matmul_options options;

    OK(qp_matmul(upload(&a), upload(&b), dst, NULL));
    EXPECT(dst, &ab, 5e-5);

    OK(qp_matmul_options_init(&options, sizeof options));
    options.transpose_a = 1;
    options.alpha = 2;
    options.beta = -0.5f;
    dst = upload(&before);
    OK(qp_matmul(upload_transposed(&a), upload(&b), dst, &options));
    EACH(ab) AT(wanted, y, x, c) = 2 * AT(ab, y, x, c) - 0.5 * AT(before, y, x, c);
    EXPECT(dst, &wanted, 1e-4);

    OK(qp_matmul_options_init(&options, sizeof options));
    /* Any number but 0 is true. */
    options.transpose_b = options.strassen = -8;
    OK(qp_matmul(upload(&a), upload_transposed(&b), dst, &options));
    EXPECT(dst, &ab, 1e-4);
}

static void expressions_of_arrays_and_scalars(void) {
    const grid a = noise(3, 4, 4), row = noise(1, 4, 1), three = {1, 1, 1, {3}};
    const qp_operand operands[] = {
        {"a", upload(&a), 0, {0}},  {"row", upload(&row), 0, {0}}, {"k", NULL, 1, {2.5f}},
        {"two", NULL, 2, {1, 2}},   {"three", NULL, 3, {3, 4, 5}}, {"four", NULL, 4, {6, 7, 8, 9}}};
    grid wanted = a;
    qp_array *dst = like(&a);

    OK(qp_evaluate("a * k + row * four + two.y - three.z", operands, COUNT(operands), dst));
    EACH(a) AT(wanted, y, x, c) = AT(a, y, x, c) * 2.5 + AT(row, 0, x, 0) * (6 + c) + 2 - 5;
    EXPECT(dst, &wanted, 1e-5);

    dst = like(&three);
    OK(qp_evaluate("1 + 2", NULL, 0, dst));
    EXPECT(dst, &three, 0);
}

/* The transform of each row or of each column, by its sum. */
static grid dft(const grid *g, qp_along along) {
    const int n = along == QP_ALONG_ROWS ? g->cols : g->rows;
    grid result = *g;
    EACH(result) {
        const int k = along == QP_ALONG_ROWS ? x : y;
        double complex sum = 0;
        for (int j = 0; j < n; j++) {
            const double *term = along == QP_ALONG_ROWS ? &AT(*g, y, j, 0) : &AT(*g, j, x, 0);
            sum += (term[0] + I * term[1]) * cexp(-2 * acos(-1) * I * j * k / n);
        }
        AT(result, y, x, c) = c == 0 ? creal(sum) : cimag(sum);
    }
    return result;
}

static void fft_there_and_back(void) {
    const grid g = noise(3, 4, 2), by_rows = dft(&g, QP_ALONG_ROWS), by_columns = dft(&g, QP_ALONG_COLUMNS);
    const grid both = dft(&by_rows, QP_ALONG_COLUMNS);
    qp_array *src = upload(&g), *dst = like(&g);

    OK(qp_fft(src, dst, QP_ALONG_ROWS));
    EXPECT(dst, &by_rows, 2e-5);
    OK(qp_ifft(upload(&by_columns), dst, QP_ALONG_COLUMNS));
    EXPECT(dst, &g, 2e-5);
    OK(qp_fft2(src, dst));
    EXPECT(dst, &both, 2e-5);
    OK(qp_ifft2(upload(&both), dst));
    EXPECT(dst, &g, 2e-5);
}

void test_algebra(void) {
    matmul_with_every_option();
    expressions_of_arrays_and_scalars();
    fft_there_and_back();
}
