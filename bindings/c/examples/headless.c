/* Heat spreads from one point of a plate, on a context of quadpass's own. It needs no display.
 *
 *     cc headless.c $(pkg-config --cflags --libs quadpass)
 */

#include <stdio.h>
#include <stdlib.h>

#include <quadpass.h>

enum { SIDE = 129, MIDDLE = SIDE / 2, STEPS = 50 };

static const float HEAT = 1000.0f;
static const float RATE = 0.2f;

static const char SOURCE[] =
    "float kernel(ivec2 p) {\n"
    "    float around = u(1, 0) + u(-1, 0) + u(0, 1) + u(0, -1);\n"
    "    return u(0, 0) + rate * (around - 4.0 * u(0, 0));\n"
    "}\n";

/* No status is checked here, or in `main` below: after a failure in a scope, later calls do nothing. */
static qp_kernel *build_heat(qp_context *gpu) {
    qp_kernel_builder *builder;
    qp_kernel *heat;
    qp_input window;

    qp_input_init(&window, sizeof window, QP_ACCESS_WINDOW);
    window.radius = 1;
    qp_kernel_builder_new("heat", SOURCE, &builder);
    qp_kernel_builder_input(builder, "u", &window);
    qp_kernel_builder_uniform(builder, "rate", "float");
    qp_kernel_builder_build(builder, gpu, &heat);
    qp_kernel_builder_free(builder);
    return heat;
}

static int is_near(double got, double wanted) {
    return got > wanted * 0.9999 && got < wanted * 1.0001;
}

int main(void) {
    const qp_region middle = {MIDDLE, MIDDLE, 1, 1};
    qp_context *gpu;
    qp_array *plate, *by_column;
    qp_kernel *heat;
    qp_status status;
    float columns[SIDE];
    double total = 0, variance = 0;

    if (qp_context_new(NULL, &gpu) != QP_OK) {
        fprintf(stderr, "%s\n", qp_last_error());
        return EXIT_FAILURE;
    }

    qp_begin(gpu);
    qp_array_zeros(gpu, SIDE, SIDE, 1, &plate);
    qp_array_zeros(gpu, 1, SIDE, 1, &by_column);
    qp_array_write(plate, &middle, QP_SAMPLE_F32, &HEAT, sizeof HEAT, 0);

    heat = build_heat(gpu);
    qp_bind(heat, "u", plate);
    qp_set_float(heat, "rate", RATE);
    qp_run_steps(heat, STEPS, &plate, 1);

    qp_sum_along(plate, by_column, QP_ALONG_COLUMNS);
    qp_array_read(by_column, NULL, QP_SAMPLE_F32, columns, sizeof columns, 0);
    status = qp_end(gpu);

    qp_context_free(gpu);
    qp_kernel_free(heat);
    qp_array_free(plate);
    qp_array_free(by_column);
    if (status != QP_OK) {
        fprintf(stderr, "%s\n", qp_last_error());
        return EXIT_FAILURE;
    }

    /* No heat is lost. Each step moves RATE of it one column to either side, as in a random walk, and so
     * adds twice RATE to its variance. */
    for (int x = 0; x < SIDE; x++) {
        total += columns[x];
        variance += (double)columns[x] / HEAT * (x - MIDDLE) * (x - MIDDLE);
    }
    printf("after %d steps there is %.2f of heat, with a variance of %.3f\n", STEPS, total, variance);
    return is_near(total, HEAT) && is_near(variance, 2 * RATE * STEPS) ? EXIT_SUCCESS : EXIT_FAILURE;
}
