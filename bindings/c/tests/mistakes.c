/* Wrong arguments to arrays and ops give a status and a message, and change nothing. */

#include <stdint.h>

#include "support.h"

static const grid NUMBERS = {2, 2, 1, {1, 2, 3, 4}};
static const float ONE[1] = {1};

static void null_pointers(void) {
    qp_array *a = upload(&NUMBERS), *b = like(&NUMBERS), *made = a;
    qp_int_array *ints;
    size_t rows = 9;

    INVALID(qp_array_zeros(NULL, 1, 1, 1, &made), "context is NULL");
    CHECK(made == NULL);
    INVALID(qp_array_shape(NULL, &rows, NULL, NULL), "array is NULL");
    CHECK(rows == 0);
    INVALID(qp_array_zeros(gpu, 1, 1, 1, NULL), "out is NULL");
    INVALID(qp_array_upload(gpu, 2, 2, 1, QP_SAMPLE_F32, NULL, 16, 0, &made), "data is NULL");
    INVALID(qp_array_read(a, NULL, QP_SAMPLE_F32, NULL, 16, 0), "data is NULL");
    INVALID(qp_int_array_upload(gpu, 1, 1, NULL, 1, &ints), "numbers is NULL");
    INVALID(qp_context_info(gpu, NULL), "info is NULL");
    INVALID(qp_context_stats(gpu, NULL, sizeof(qp_stats)), "is NULL");
    INVALID(qp_blur_options_init(NULL, sizeof(qp_blur_options), 1), "is NULL");
    INVALID(qp_blur(a, b, NULL), "options is NULL");
    INVALID(qp_sobel(NULL, b, NULL), "src is NULL");
    INVALID(qp_sort(a, NULL, QP_ALONG_ALL), "dst is NULL");
    INVALID(qp_matmul(a, NULL, b, NULL), "b is NULL");
    INVALID(qp_correlate(a, b, NULL, 1, 1, NULL), "weights is NULL");
    INVALID(qp_take(a, NULL, b, QP_ALONG_ALL), "indices is NULL");
    INVALID(qp_sum(a, NULL, 1), "values is NULL");
    INVALID(qp_evaluate(NULL, NULL, 0, b), "expression is NULL");
    INVALID(qp_evaluate("x", NULL, 1, b), "operands is NULL");
}

static void wrong_sizes(void) {
    const grid wide = noise(2, 3, 1), pairs = noise(2, 2, 2);
    const qp_region outside = {1, 1, 2, 1}, wrapping = {SIZE_MAX, 0, 2, 1};
    const size_t past_the_end = 4;
    qp_array *a = upload(&NUMBERS), *b = upload(&wide), *made;
    qp_int_array *ints;
    float room[8];
    size_t numbers[2];

    INVALID(qp_array_zeros(gpu, 0, 1, 1, &made), "empty");
    INVALID(qp_array_zeros(gpu, 1, 1, 5, &made), "not 5");
    FAILS(qp_array_zeros(gpu, SIZE_MAX, SIZE_MAX, 4, &made), QP_ERROR_LIMIT_EXCEEDED, "past the limit");
    INVALID(qp_array_read(a, NULL, QP_SAMPLE_F32, room, 12, 0), "bytes is 12, but 2 rows of 8 bytes take exactly 16");
    INVALID(qp_array_read(a, NULL, QP_SAMPLE_U8, room, 16, 0), "bytes is 16,");
    INVALID(qp_array_read(a, NULL, QP_SAMPLE_F32, room, 17, 0), "bytes is 17");
    INVALID(qp_array_read(a, NULL, QP_SAMPLE_F32, room, 32, 9), "row_bytes is 9");
    INVALID(qp_array_read(a, NULL, QP_SAMPLE_F32, room, 32, 4), "row_bytes is 4, but a row takes 8 bytes");
    INVALID(qp_array_read(a, NULL, QP_SAMPLE_F32, room, 32, 28), "that start 28 apart take at least 36");
    INVALID(qp_array_read(a, NULL, QP_SAMPLE_F32, room, 32, (size_t)-8), "no memory could hold");
    INVALID(qp_array_read(a, NULL, QP_SAMPLE_F32, room, (size_t)-16, 8), "no memory could hold");
    INVALID(qp_array_read(a, NULL, QP_SAMPLE_F32, (char *)room + 1, 16, 0), "no multiple of 4");
    INVALID(qp_array_write(a, NULL, QP_SAMPLE_U16, room, 6, 0), "take exactly 8");
    INVALID(qp_array_upload(gpu, 2, 1, 3, QP_SAMPLE_F32, room, 8, 0, &made), "take exactly 24");
    INVALID(qp_array_upload(gpu, 0, 1, 1, QP_SAMPLE_F32, room, 32, 4, &made), "empty");
    INVALID(qp_array_upload(gpu, 1, 1, SIZE_MAX, QP_SAMPLE_F32, room, 32, 0, &made), "1 to 4 channels");
    INVALID(qp_array_upload(gpu, SIZE_MAX, SIZE_MAX, 4, QP_SAMPLE_F32, room, 32, 0, &made), "bytes is 32");
    INVALID(qp_array_upload(gpu, SIZE_MAX, 1, 1, QP_SAMPLE_U8, room, 32, SIZE_MAX / 2, &made), "bytes is 32");
    INVALID(qp_array_write(a, &outside, QP_SAMPLE_F32, room, 8, 0), "2x1 at row 1 and column 1 is not inside");
    INVALID(qp_crop(a, b, &wrapping), "not inside");
    INVALID(qp_crop(a, b, &(qp_region){0, 0, 2, 0}), "a region of 2x0 is empty");

    INVALID(qp_transpose(a, b), "2x3");
    INVALID(qp_transpose(a, like(&pairs)), "channels");
    INVALID(qp_sort(a, b, QP_ALONG_ROWS), "dst is 2x3");
    INVALID(qp_sort(a, like(&pairs), QP_ALONG_ROWS), "dst has 2");
    INVALID(qp_reshape(a, b), "6");
    INVALID(qp_matmul(b, a, like(&wide), NULL), "3 columns");
    INVALID(qp_dot(a, upload(&pairs), upload(&(grid){1, 1, 1, {0}}), QP_ALONG_ALL), "has 2");
    INVALID(qp_sum(a, room, 2), "count is 2");
    INVALID(qp_fill(a, NULL, 0), "0 numbers");
    INVALID(qp_correlate(a, like(&NUMBERS), ONE, SIZE_MAX / 2 + 2, 2, NULL), "no memory could hold");
    INVALID(qp_histogram(a, 4, 1, NAN, &ints), "NaN");

    OK(qp_int_array_upload(gpu, 1, 1, &past_the_end, 1, &ints));
    INVALID(qp_int_array_read(ints, numbers, 2), "count is 2");
    INVALID(qp_scatter_add(ints, upload(&(grid){1, 1, 1, {1}}), a), "index 4");
    qp_int_array_free(ints);

    EXPECT(a, &NUMBERS, 0);
    EXPECT(b, &wide, 0);
}

static void a_wrong_dst_is_refused_before_any_work(void) {
    const grid wide = noise(2, 3, 1), pairs = noise(2, 2, 2);
    const size_t first = 0;
    qp_array *a = upload(&NUMBERS), *complex = upload(&pairs), *dst = upload(&wide);
    qp_int_array *ints;
    qp_stats before, after;

    OK(qp_int_array_upload(gpu, 1, 1, &first, 1, &ints));
    OK(qp_context_stats(gpu, &before, sizeof before));
    INVALID(qp_sort(a, dst, QP_ALONG_ALL), "the result is 2x2, but dst is 2x3");
    INVALID(qp_scan(a, dst, QP_ALONG_ALL, QP_SCAN_INCLUSIVE), "the result is 2x2");
    INVALID(qp_sum_along(a, dst, QP_ALONG_ROWS), "the result is 2x1");
    INVALID(qp_max_along(a, dst, QP_ALONG_COLUMNS), "the result is 1x2");
    INVALID(qp_dot(a, a, dst, QP_ALONG_ALL), "the result is 1x1");
    INVALID(qp_take(a, ints, dst, QP_ALONG_ALL), "the result is 1x1");
    INVALID(qp_crop(a, dst, NULL), "the result is 2x2");
    INVALID(qp_reshape(a, complex), "dst has 2");
    INVALID(qp_fft2(complex, a), "dst has 1");
    INVALID(qp_fft2(a, complex), "src must have two channels");
    OK(qp_context_stats(gpu, &after, sizeof after));

    CHECK(after.draws == before.draws && after.dispatches == before.dispatches);
    CHECK(after.allocations == before.allocations && after.programs_compiled == before.programs_compiled);
    EXPECT(dst, &wide, 0);
    qp_int_array_free(ints);
}

static void messages_use_the_names_of_the_header(void) {
    const grid one = zeros(1, 1, 1), position = zeros(1, 1, 2);
    const size_t first = 0;
    qp_array *a = upload(&NUMBERS), *long_row;
    qp_int_array *ints;

    OK(qp_int_array_upload(gpu, 1, 1, &first, 1, &ints));
    INVALID(qp_take(a, ints, like(&one), QP_ALONG_ROWS), "with QP_ALONG_ROWS");
    INVALID(qp_take(a, ints, like(&one), QP_ALONG_COLUMNS), "with QP_ALONG_COLUMNS");
    qp_int_array_free(ints);

    OK(qp_array_zeros(gpu, 1, (1 << 22) + 1, 1, &long_row));
    FAILS(qp_deposit(upload(&position), upload(&one), long_row, QP_FILTER_NEAREST, QP_BORDER_WRAP),
          QP_ERROR_LIMIT_EXCEEDED, "a dst of");
    qp_array_free(long_row);
}

static void numbers_that_are_no_constant(void) {
    qp_array *a = upload(&NUMBERS), *b = like(&NUMBERS);
    float room[4];

    INVALID(qp_sort(a, b, 0), "0 is none of the QP_ALONG_");
    INVALID(qp_scan(a, b, QP_SCAN_INCLUSIVE, QP_ALONG_ROWS), "QP_ALONG_");
    INVALID(qp_scan(a, b, QP_ALONG_ROWS, -1), "QP_SCAN_");
    INVALID(qp_resize(a, b, QP_FILTER_LINEAR), "QP_INTERPOLATION_");
    INVALID(qp_deposit(a, a, b, INT32_MAX, QP_BORDER_WRAP), "QP_FILTER_");
    INVALID(qp_array_read(a, NULL, 4, room, sizeof room, 0), "QP_SAMPLE_");
    INVALID(qp_array_write(a, NULL, 4, room, sizeof room, 0), "QP_SAMPLE_");
    INVALID(qp_import(a, 0x806F, 1), "0x806f");
    INVALID(qp_export(a, 0x0DE1, 1), "adopt");
}

static void wrong_options(void) {
    qp_array *a = upload(&NUMBERS), *b = like(&NUMBERS);
    qp_blur_options good, blur;
    qp_sobel_options sobel;
    qp_correlate_options correlate;
    qp_matmul_options matmul;

    OK(qp_blur_options_init(&good, sizeof good, 1));
    INVALID(qp_blur_options_init(&blur, sizeof &blur, 1), "not the size of a qp_blur_options");
    blur = good, blur.size = 0;
    INVALID(qp_blur(a, b, &blur), "qp_blur_options_init");
    /* As from a later header. */
    blur = good, blur.size += 8;
    FAILS(qp_blur(a, b, &blur), QP_ERROR_UNSUPPORTED, "later release");
    blur = good, blur.sigma_down = NAN;
    INVALID(qp_blur(a, b, &blur), "sigma");
    blur = good, blur.radius = -2;
    INVALID(qp_blur(a, b, &blur), "radius");
    blur = good, blur.method = 1;
    INVALID(qp_blur(a, b, &blur), "QP_BLUR_");
    blur = good, blur.downsample = 2;
    INVALID(qp_blur(a, b, &blur), "QP_BLUR_DOWNSAMPLE");
    blur = good, blur.alpha_input = QP_ALPHA_STRAIGHT;
    INVALID(qp_blur(a, b, &blur), "alpha_output");
    blur = good, blur.alpha_output = 1;
    INVALID(qp_blur(a, b, &blur), "QP_ALPHA_");

    OK(qp_sobel_options_init(&sobel, sizeof sobel));
    sobel.output = 0;
    INVALID(qp_sobel(a, b, &sobel), "QP_SOBEL_");
    OK(qp_correlate_options_init(&correlate, sizeof correlate));
    correlate.border = QP_BORDER_CONSTANT + 1;
    INVALID(qp_correlate(a, b, ONE, 1, 1, &correlate), "QP_BORDER_");
    OK(qp_matmul_options_init(&matmul, sizeof matmul));
    matmul.reserved = 1;
    INVALID(qp_matmul(a, a, b, &matmul), "reserved");
}

static void wrong_expressions(void) {
    qp_array *a = upload(&NUMBERS), *b = like(&NUMBERS);

    FAILS(qp_evaluate("x + y", &(qp_operand){"x", a, 0, {0}}, 1, b), QP_ERROR_COMPILE, "y");
    INVALID(qp_evaluate("x \xff", NULL, 0, b), "not UTF-8, from byte 2");
    INVALID(qp_evaluate("x", &(qp_operand){NULL, a, 0, {0}}, 1, b), "name is NULL");
    INVALID(qp_evaluate("x", &(qp_operand){"x", NULL, 0, {0}}, 1, b), "array is NULL");
    INVALID(qp_evaluate("x", &(qp_operand){"x", NULL, 5, {0}}, 1, b), "count is 5");
    INVALID(qp_evaluate("x", &(qp_operand){"x", a, 1, {0}}, 1, b), "count must be 0");
}

static void an_output_that_is_also_an_input(void) {
    qp_array *a = upload(&NUMBERS), *b = upload(&NUMBERS);

    INVALID(qp_transpose(a, a), "also an input");
    INVALID(qp_matmul(b, a, a, NULL), "also an input");
    INVALID(qp_scan(a, a, QP_ALONG_ROWS, QP_SCAN_INCLUSIVE), "also an input");
    INVALID(qp_paste(a, a, NULL), "also an input");
    INVALID(qp_deposit(b, a, a, QP_FILTER_LINEAR, QP_BORDER_WRAP), "also an input");
    INVALID(qp_evaluate("x + 1", &(qp_operand){"x", a, 0, {0}}, 1, a), "also an input");
    EXPECT(a, &NUMBERS, 0);
}

static void an_array_of_another_context(void) {
    qp_context *other = open_context(NULL, QP_PATH_AUTO);
    qp_array *own = upload(&NUMBERS), *foreign;

    OK(qp_array_zeros(other, 2, 2, 1, &foreign));
    INVALID(qp_transpose(own, foreign), "another context");
    INVALID(qp_sort(own, foreign, QP_ALONG_ALL), "another context");
    INVALID(qp_matmul(own, foreign, like(&NUMBERS), NULL), "another context");
    INVALID(qp_evaluate("x", &(qp_operand){"x", foreign, 0, {0}}, 1, own), "another context");
    qp_array_free(foreign);
    qp_context_free(other);
}

void test_mistakes(void) {
    null_pointers();
    wrong_sizes();
    a_wrong_dst_is_refused_before_any_work();
    messages_use_the_names_of_the_header();
    numbers_that_are_no_constant();
    wrong_options();
    wrong_expressions();
    an_output_that_is_also_an_input();
    an_array_of_another_context();
}
