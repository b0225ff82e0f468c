// A C++98 program that keeps its handles in a static object, as old programs do. The destructor runs
// after main has returned, when the thread's own storage is gone.

#include <cstdio>
#include <cstdlib>
#include <cstring>

#include <quadpass.h>

static struct Gpu {
    qp_context *context;
    qp_array *numbers;

    ~Gpu() {
        const bool refuses = qp_transpose(numbers, NULL) == QP_ERROR_INVALID_ARGUMENT;
        const bool explains = std::strstr(qp_last_error(), "qp_transpose: dst is NULL") != NULL;
        if (!refuses || !explains) std::abort();
        qp_context_free(context);
        qp_array_free(numbers);
    }
} gpu;

int main(int, char **argv) {
    const float numbers[] = {1, 2, 3, 4};
    float sum = 0;
    if (qp_context_new(NULL, &gpu.context) != QP_OK ||
        qp_array_upload(gpu.context, 2, 2, 1, QP_SAMPLE_F32, numbers, sizeof numbers, 0, &gpu.numbers) != QP_OK ||
        qp_sum(gpu.numbers, &sum, 1) != QP_OK) {
        std::fprintf(stderr, "%s\n", qp_last_error());
        return EXIT_FAILURE;
    }
    std::printf("%s: the sum is %g\n", argv[0], sum);
    return sum == 10 ? EXIT_SUCCESS : EXIT_FAILURE;
}
