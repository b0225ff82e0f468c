/* Reductions, scan, sort, selection and scatter, against plain loops. */

#include "support.h"

typedef struct {
    grid sum, mean, min, max, squares, argmin, argmax;
} reductions;

static reductions reduce(const grid *g, qp_along along) {
    const grid empty = zeros(along == QP_ALONG_ROWS ? g->rows : 1, along == QP_ALONG_COLUMNS ? g->cols : 1, g->channels);
    const int length = g->rows * g->cols / (empty.rows * empty.cols);
    reductions r = {empty, empty, empty, empty, empty, empty, empty};

    EACH(*g) {
        const int line = (y % empty.rows * empty.cols + x % empty.cols) * g->channels + c;
        const int place = along == QP_ALONG_ROWS ? x : along == QP_ALONG_COLUMNS ? y : y * g->cols + x;
        const double value = AT(*g, y, x, c);
        r.sum.numbers[line] += value;
        r.mean.numbers[line] += value / length;
        r.squares.numbers[line] += value * value;
        if (place == 0 || value < r.min.numbers[line]) r.min.numbers[line] = value, r.argmin.numbers[line] = place;
        if (place == 0 || value > r.max.numbers[line]) r.max.numbers[line] = value, r.argmax.numbers[line] = place;
    }
    return r;
}

static void reductions_to_the_host(void) {
    const grid g = noise(4, 5, 3);
    const reductions wanted = reduce(&g, QP_ALONG_ALL);
    const qp_array *src = upload(&g);
    float sum[3], mean[3], min[3], max[3];

    OK(qp_sum(src, sum, 3));
    OK(qp_mean(src, mean, 3));
    OK(qp_min(src, min, 3));
    OK(qp_max(src, max, 3));
    for (int c = 0; c < 3; c++) {
        CHECK(fabs(sum[c] - wanted.sum.numbers[c]) < 2e-4 && fabs(mean[c] - wanted.mean.numbers[c]) < 1e-5);
        CHECK(min[c] == wanted.min.numbers[c] && max[c] == wanted.max.numbers[c]);
    }
}

static void reductions_along(qp_along along) {
    const grid g = noise(4, 5, 1);
    const reductions wanted = reduce(&g, along);
    qp_array *src = upload(&g), *dst = like(&wanted.sum);
    qp_int_array *places;

    OK(qp_sum_along(src, dst, along));
    EXPECT(dst, &wanted.sum, 2e-4);
    OK(qp_mean_along(src, dst, along));
    EXPECT(dst, &wanted.mean, 1e-5);
    OK(qp_min_along(src, dst, along));
    EXPECT(dst, &wanted.min, 0);
    OK(qp_max_along(src, dst, along));
    EXPECT(dst, &wanted.max, 0);
    OK(qp_dot(src, src, dst, along));
    EXPECT(dst, &wanted.squares, 2e-4);
    OK(qp_argmin(src, along, &places));
    EXPECT_INTS(places, &wanted.argmin);
    OK(qp_argmax(src, along, &places));
    EXPECT_INTS(places, &wanted.argmax);
}

static void dot_of_two_arrays(void) {
    const grid a = noise(4, 5, 1), b = noise(4, 5, 1);
    grid wanted = zeros(4, 1, 1);
    qp_array *dst = like(&wanted);

    EACH(a) AT(wanted, y, 0, c) += AT(a, y, x, c) * AT(b, y, x, c);
    OK(qp_dot(upload(&a), upload(&b), dst, QP_ALONG_ROWS));
    EXPECT(dst, &wanted, 5e-5);
}

static void scans_of_both_kinds(void) {
    const grid g = noise(3, 5, 1);
    grid inclusive = g, exclusive = zeros(3, 5, 1);
    qp_array *src = upload(&g), *dst = like(&g);

    EACH(g) {
        if (x > 0) AT(inclusive, y, x, c) += AT(inclusive, y, x - 1, c);
        if (y > 0) AT(exclusive, y, x, c) = AT(exclusive, y - 1, x, c) + AT(g, y - 1, x, c);
    }
    OK(qp_scan(src, dst, QP_ALONG_ROWS, QP_SCAN_INCLUSIVE));
    EXPECT(dst, &inclusive, 5e-5);
    OK(qp_scan(src, dst, QP_ALONG_COLUMNS, QP_SCAN_EXCLUSIVE));
    EXPECT(dst, &exclusive, 5e-5);
}

static void sort_argsort_and_take(void) {
    const grid g = noise(2, 4, 1);
    grid sorted = g, order = g;
    qp_array *src = upload(&g), *dst = like(&g);
    qp_int_array *places;

    EACH(g) {
        int rank = 0;
        for (int other = 0; other < g.cols; other++) {
            rank += AT(g, y, other, c) < AT(g, y, x, c) || (AT(g, y, other, c) == AT(g, y, x, c) && other < x);
        }
        AT(sorted, y, rank, c) = AT(g, y, x, c);
        AT(order, y, rank, c) = x;
    }
    OK(qp_sort(src, dst, QP_ALONG_ROWS));
    EXPECT(dst, &sorted, 0);

    dst = like(&g);
    OK(qp_argsort(src, QP_ALONG_ROWS, &places));
    OK(qp_take(src, places, dst, QP_ALONG_ROWS));
    EXPECT_INTS(places, &order);
    EXPECT(dst, &sorted, 0);
}

static void compaction_of_some_and_of_none(void) {
    const grid g = {2, 3, 1, {10, 11, 12, 13, 14, 15}}, some = {2, 3, 1, {0, 2, 0, -1, 0, 0.5}}, none = zeros(2, 3, 1);
    const grid kept = {1, 3, 1, {11, 13, 15}}, places = {1, 3, 1, {1, 3, 5}};
    qp_array *row;
    qp_int_array *indices;

    OK(qp_compact(upload(&g), upload(&some), &row));
    EXPECT(row, &kept, 0);
    qp_array_free(row);
    OK(qp_nonzero(upload(&some), &indices));
    EXPECT_INTS(indices, &places);

    OK(qp_compact(upload(&g), upload(&none), &row));
    OK(qp_nonzero(upload(&none), &indices));
    CHECK(row == NULL && indices == NULL);
    INVALID(qp_array_shape(row, NULL, NULL, NULL), "qp_compact kept nothing");
    INVALID(qp_int_array_shape(indices, NULL, NULL, NULL), "qp_nonzero kept nothing");
}

static void histogram_counts_what_is_in_range(void) {
    const grid g = {2, 4, 1, {-1, 1, 1.5, 2.5, 2.75, 5, 5.5, 1.25}}, counts = {1, 4, 1, {3, 2, 0, 1}};
    qp_int_array *bins;

    OK(qp_histogram(upload(&g), 4, 1, 5, &bins));
    EXPECT_INTS(bins, &counts);
}

static void scatter_and_deposit_add_to_what_is_there(void) {
    const size_t places[] = {5, 0, 5};
    const grid values = {1, 3, 1, {1, 2, 4}}, positions = {1, 3, 2, {0.5, 1.5, 1.25, 0.5, 3.5, 0.5}};
    grid wanted = noise(2, 3, 1);
    qp_array *dst = upload(&wanted);
    qp_int_array *indices;

    OK(qp_int_array_upload(gpu, 1, 3, places, 3, &indices));
    OK(qp_scatter_add(indices, upload(&values), dst));
    qp_int_array_free(indices);
    for (int i = 0; i < 3; i++) wanted.numbers[places[i]] += values.numbers[i];
    EXPECT(dst, &wanted, 1e-4);

    /* The third position is outside, and is lost. */
    OK(qp_deposit(upload(&positions), upload(&values), dst, QP_FILTER_NEAREST, QP_BORDER_CONSTANT));
    AT(wanted, 1, 0, 0) += 1;
    AT(wanted, 0, 1, 0) += 2;
    EXPECT(dst, &wanted, 1e-4);

    /* The second is shared out, and the third comes round to the first column. */
    OK(qp_deposit(upload(&positions), upload(&values), dst, QP_FILTER_LINEAR, QP_BORDER_WRAP));
    AT(wanted, 1, 0, 0) += 1;
    AT(wanted, 0, 1, 0) += 0.75 * 2;
    AT(wanted, 0, 0, 0) += 0.25 * 2 + 4;
    EXPECT(dst, &wanted, 1e-4);
}

void test_lines(void) {
    reductions_to_the_host();
    reductions_along(QP_ALONG_ROWS);
    reductions_along(QP_ALONG_COLUMNS);
    reductions_along(QP_ALONG_ALL);
    dot_of_two_arrays();
    scans_of_both_kinds();
    sort_argsort_and_take();
    compaction_of_some_and_of_none();
    histogram_counts_what_is_in_range();
    scatter_and_deposit_add_to_what_is_there();
}
