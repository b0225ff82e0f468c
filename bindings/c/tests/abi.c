/* What a compiled program relies on. Add to these lists, and change nothing in them. */

#include "support.h"

/* Constants of one kind count up from `first`. */
static void check_run(const int *constants, size_t count, int first) {
    for (size_t i = 0; i < count; i++) CHECK(constants[i] == first + (int)i);
}

#define COUNT_UP_FROM(first, ...) check_run((const int[]){__VA_ARGS__}, COUNT(((const int[]){__VA_ARGS__})), first)

static void constants_keep_their_numbers(void) {
    COUNT_UP_FROM(0, QP_OK, QP_ERROR_INVALID_ARGUMENT, QP_ERROR_LIMIT_EXCEEDED, QP_ERROR_NO_DRIVER,
                  QP_ERROR_UNSUPPORTED, QP_ERROR_OUT_OF_MEMORY, QP_ERROR_COMPILE, QP_ERROR_KERNEL_FAULT,
                  QP_ERROR_CONTEXT_LOST, QP_ERROR_DRIVER, QP_ERROR_WRONG_THREAD, QP_ERROR_INTERNAL);
    COUNT_UP_FROM(100, QP_BORDER_CLAMP, QP_BORDER_REFLECT, QP_BORDER_MIRROR, QP_BORDER_WRAP, QP_BORDER_CONSTANT);
    COUNT_UP_FROM(200, QP_ALONG_ROWS, QP_ALONG_COLUMNS, QP_ALONG_ALL);
    COUNT_UP_FROM(300, QP_FILTER_NEAREST, QP_FILTER_LINEAR);
    COUNT_UP_FROM(400, QP_PATH_AUTO, QP_PATH_FRAGMENT, QP_PATH_COMPUTE);
    COUNT_UP_FROM(500, QP_STORAGE_FLOAT32, QP_STORAGE_RGBA8);
    COUNT_UP_FROM(600, QP_SAMPLE_F32, QP_SAMPLE_U8, QP_SAMPLE_U16);
    COUNT_UP_FROM(700, QP_BLUR_EXACT, QP_BLUR_FIXED_TAPS, QP_BLUR_DOWNSAMPLE);
    COUNT_UP_FROM(800, QP_ALPHA_NONE, QP_ALPHA_STRAIGHT, QP_ALPHA_PREMULTIPLIED);
    COUNT_UP_FROM(900, QP_SOBEL_MAGNITUDE, QP_SOBEL_DX, QP_SOBEL_DY, QP_SOBEL_DIRECTION);
    COUNT_UP_FROM(1000, QP_INTERPOLATION_NEAREST, QP_INTERPOLATION_LINEAR, QP_INTERPOLATION_AREA);
    COUNT_UP_FROM(1100, QP_SCAN_INCLUSIVE, QP_SCAN_EXCLUSIVE);
    COUNT_UP_FROM(1200, QP_ACCESS_POINT, QP_ACCESS_WINDOW, QP_ACCESS_ANYWHERE, QP_ACCESS_BROADCAST);
    CHECK(QP_DEVICE_BEST == -1 && QP_RADIUS_DEFAULT == -1);
}

/* The field comes straight after the one before, and has this many bytes. */
#define NEXT(type, field, bytes) \
    (CHECK(offsetof(type, field) == end && sizeof((type *)0)->field == (bytes)), end += (bytes))
#define FIRST(type, field, bytes) (end = 0, NEXT(type, field, bytes))

/* The size of a pointer, and of a `size_t`. */
enum { WORD = sizeof(size_t) };

static void fields_keep_their_places(void) {
    size_t end;

    FIRST(qp_context_options, size, WORD);
    NEXT(qp_context_options, profile, WORD);
    NEXT(qp_context_options, tuning, WORD);
    NEXT(qp_context_options, max_texture_size, WORD);
    NEXT(qp_context_options, memory_budget, 8);
    NEXT(qp_context_options, device, 4);
    NEXT(qp_context_options, path, 4);
    NEXT(qp_context_options, read_environment, 4);
    NEXT(qp_context_options, allow_reduced_precision, 4);

    FIRST(qp_info, renderer, WORD);
    NEXT(qp_info, vendor, WORD);
    NEXT(qp_info, version, WORD);
    NEXT(qp_info, profile, WORD);
    NEXT(qp_info, max_texture_size, WORD);
    NEXT(qp_info, texture_units, WORD);
    NEXT(qp_info, render_targets, WORD);
    NEXT(qp_info, uniform_vectors, WORD);
    NEXT(qp_info, max_invocations, WORD);
    NEXT(qp_info, shared_memory, WORD);
    NEXT(qp_info, memory_budget, 8);
    NEXT(qp_info, precision_bits, 4);
    NEXT(qp_info, storage, 4);
    NEXT(qp_info, software, 4);
    NEXT(qp_info, compute, 4);

    FIRST(qp_stats, draws, 8);
    NEXT(qp_stats, dispatches, 8);
    NEXT(qp_stats, programs_compiled, 8);
    NEXT(qp_stats, allocations, 8);
    NEXT(qp_stats, bytes_held, 8);
    NEXT(qp_stats, peak_bytes_held, 8);
    NEXT(qp_stats, gl_objects, 8);

    FIRST(qp_region, row, WORD);
    NEXT(qp_region, col, WORD);
    NEXT(qp_region, rows, WORD);
    NEXT(qp_region, cols, WORD);

    FIRST(qp_blur_options, size, WORD);
    NEXT(qp_blur_options, downsample, WORD);
    NEXT(qp_blur_options, sigma_across, 8);
    NEXT(qp_blur_options, sigma_down, 8);
    NEXT(qp_blur_options, radius, 8);
    NEXT(qp_blur_options, border, 4);
    NEXT(qp_blur_options, border_value, 4);
    NEXT(qp_blur_options, method, 4);
    NEXT(qp_blur_options, linear_light, 4);
    NEXT(qp_blur_options, alpha_input, 4);
    NEXT(qp_blur_options, alpha_output, 4);

    FIRST(qp_sobel_options, size, WORD);
    NEXT(qp_sobel_options, output, 4);
    NEXT(qp_sobel_options, border, 4);
    NEXT(qp_sobel_options, border_value, 4);
    NEXT(qp_sobel_options, gray, 4);
    NEXT(qp_sobel_options, keep_alpha, 4);
    NEXT(qp_sobel_options, reserved, 4);

    FIRST(qp_correlate_options, size, WORD);
    NEXT(qp_correlate_options, border, 4);
    NEXT(qp_correlate_options, border_value, 4);

    FIRST(qp_matmul_options, size, WORD);
    NEXT(qp_matmul_options, alpha, 4);
    NEXT(qp_matmul_options, beta, 4);
    NEXT(qp_matmul_options, transpose_a, 4);
    NEXT(qp_matmul_options, transpose_b, 4);
    NEXT(qp_matmul_options, strassen, 4);
    NEXT(qp_matmul_options, reserved, 4);

    FIRST(qp_operand, name, WORD);
    NEXT(qp_operand, array, WORD);
    NEXT(qp_operand, count, WORD);
    NEXT(qp_operand, numbers, 16);

    FIRST(qp_sampler, size, WORD);
    NEXT(qp_sampler, filter, 4);
    NEXT(qp_sampler, mip_filter, 4);
    NEXT(qp_sampler, normalized, 4);
    NEXT(qp_sampler, srgb, 4);
    NEXT(qp_sampler, hardware, 4);
    NEXT(qp_sampler, lod_bias, 4);
    NEXT(qp_sampler, lod_clamp, 8);

    FIRST(qp_input, size, WORD);
    NEXT(qp_input, channels, WORD);
    NEXT(qp_input, radius, WORD);
    NEXT(qp_input, sampler, WORD);
    NEXT(qp_input, access, 4);
    NEXT(qp_input, border_across, 4);
    NEXT(qp_input, border_down, 4);
    NEXT(qp_input, border_value, 4);

    FIRST(qp_raw_compute, size, WORD);
    NEXT(qp_raw_compute, workgroup, 3 * WORD);
    NEXT(qp_raw_compute, channels, WORD);
    NEXT(qp_raw_compute, fallback, WORD);

    FIRST(qp_device, name, WORD);
    NEXT(qp_device, interface_name, WORD);
    NEXT(qp_device, index, 4);
    NEXT(qp_device, software, 4);

    FIRST(qp_check, name, WORD);
    NEXT(qp_check, error, WORD);
    NEXT(qp_check, max_error, 8);
    NEXT(qp_check, tolerance, 8);
    NEXT(qp_check, path, 4);
    NEXT(qp_check, passed, 4);

    FIRST(qp_special_value, value, 4);
    NEXT(qp_special_value, after_transfer, 4);
    NEXT(qp_special_value, after_arithmetic, 4);
    NEXT(qp_special_value, path, 4);

    FIRST(qp_report, devices, WORD);
    NEXT(qp_report, info, WORD);
    NEXT(qp_report, error, WORD);
    NEXT(qp_report, checks, WORD);
    NEXT(qp_report, special_values, WORD);
    NEXT(qp_report, advice, WORD);
    NEXT(qp_report, status, 4);
    NEXT(qp_report, passed, 4);
}

void test_abi(void) {
    constants_keep_their_numbers();
    fields_keep_their_places();
    /* These two have no `size`, and the caller allocates them. So they cannot grow at all. */
    CHECK(sizeof(qp_region) == 4 * WORD && sizeof(qp_operand) == 3 * WORD + 16);
    CHECK(strspn(qp_version(), "0123456789.") >= strlen("0.2.0"));
}
