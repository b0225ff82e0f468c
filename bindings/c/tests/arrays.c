/* Data on its way to the GPU and back, and the ops that only move it. */

#include "support.h"

static void floats_come_back_exactly(void) {
    for (int channels = 1; channels <= 4; channels++) {
        const grid g = noise(3, 5, channels), nothing = zeros(3, 5, channels);
        qp_array *empty;

        EXPECT(upload(&g), &g, 0);
        OK(qp_array_zeros(gpu, 3, 5, channels, &empty));
        EXPECT(empty, &nothing, 0);
        qp_array_free(empty);
    }
}

static void rows_may_be_padded(void) {
    /* Two RGB pixels to a row, which is padded to eight bytes. The last row has no padding. */
    const uint8_t padded[14] = {0, 51, 102, 153, 204, 255, 9, 9, 1, 2, 3, 4, 5, 6};
    uint16_t wide[2][7];
    uint8_t tight[12];
    grid wanted = zeros(2, 2, 3);
    qp_array *array;

    OK(qp_array_upload(gpu, 2, 2, 3, QP_SAMPLE_U8, padded, sizeof padded, 8, &array));
    EACH(wanted) AT(wanted, y, x, c) = padded[y * 8 + x * 3 + c] / 255.0;
    EXPECT(array, &wanted, 1e-7);

    memset(wide, 0xAB, sizeof wide);
    OK(qp_array_read(array, NULL, QP_SAMPLE_U16, wide, sizeof wide, sizeof wide[0]));
    /* 255 * 257 is 65535. */
    EACH(wanted) CHECK(wide[y][x * 3 + c] == padded[y * 8 + x * 3 + c] * 257);
    CHECK(wide[0][6] == 0xABAB && wide[1][6] == 0xABAB);

    OK(qp_array_write(array, NULL, QP_SAMPLE_U16, wide, sizeof wide, sizeof wide[0]));
    OK(qp_array_read(array, NULL, QP_SAMPLE_U8, tight, sizeof tight, 0));
    CHECK(memcmp(tight, padded, 6) == 0 && memcmp(tight + 6, padded + 8, 6) == 0);
    qp_array_free(array);
}

static void regions_are_written_read_cropped_and_pasted(void) {
    const qp_region region = {1, 3, 2, 4}, corner = {0, 1, 2, 4};
    const float fresh[2][5] = {{1, 2, 3, 4, -1}, {5, 6, 7, 8, -1}};
    grid whole = noise(4, 9, 1), part = zeros(2, 4, 1);
    qp_array *array = upload(&whole), *cropped = like(&part), *copy = like(&whole);
    float read[2][4];

    OK(qp_array_write(array, &region, QP_SAMPLE_F32, fresh, sizeof fresh, sizeof fresh[0]));
    EACH(part) AT(whole, y + 1, x + 3, c) = AT(part, y, x, c) = fresh[y][x];
    EXPECT(array, &whole, 0);

    OK(qp_array_read(array, &region, QP_SAMPLE_F32, read, sizeof read, 0));
    EACH(part) CHECK(read[y][x] == fresh[y][x]);

    OK(qp_crop(array, cropped, &region));
    OK(qp_crop(array, copy, NULL));
    OK(qp_paste(cropped, array, &corner));
    EXPECT(cropped, &part, 0);
    EXPECT(copy, &whole, 0);
    EACH(part) AT(whole, y, x + 1, c) = fresh[y][x];
    EXPECT(array, &whole, 0);
}

static void elements_are_moved_and_set(void) {
    const grid g = noise(3, 4, 2);
    const float pair[] = {1.5f, -2};
    grid turned = zeros(4, 3, 2), reshaped = g;
    qp_array *src = upload(&g), *dst = like(&turned);

    OK(qp_transpose(src, dst));
    EACH(turned) AT(turned, y, x, c) = AT(g, x, y, c);
    EXPECT(dst, &turned, 0);

    OK(qp_reshape(src, dst));
    reshaped.rows = 4;
    reshaped.cols = 3;
    EXPECT(dst, &reshaped, 0);

    for (int count = 1; count <= 2; count++) {
        OK(qp_fill(dst, pair, count));
        EACH(turned) AT(turned, y, x, c) = pair[c % count];
        EXPECT(dst, &turned, 0);
    }
}

static void whole_numbers_stay_exact(void) {
    const size_t large[] = {0, (1u << 24) + 1, (1u << 31) - 1};
    const grid wanted = {1, 3, 1, {0, (1u << 24) + 1, (1u << 31) - 1}}, small = {2, 1, 2, {4, 0, 70000, 3}};
    qp_int_array *ints;
    qp_array *floats;

    OK(qp_int_array_upload(gpu, 1, 3, large, COUNT(large), &ints));
    FAILS(qp_int_array_to_floats(ints, &floats), QP_ERROR_LIMIT_EXCEEDED, "a float is exact only");
    EXPECT_INTS(ints, &wanted);

    OK(qp_int_array_from_floats(upload(&small), &ints));
    OK(qp_int_array_to_floats(ints, &floats));
    EXPECT_INTS(ints, &small);
    EXPECT(floats, &small, 0);
    qp_array_free(floats);
}

void test_arrays(void) {
    floats_come_back_exactly();
    rows_may_be_padded();
    regions_are_written_read_cropped_and_pasted();
    elements_are_moved_and_set();
    whole_numbers_stay_exact();
}
