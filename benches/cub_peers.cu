// CUB's algorithms, as C functions like those of cuda_peers.cu.

#include <cub/cub.cuh>

namespace {

// CUB is called twice: once to ask for scratch memory, and once to work. The memory is kept, so a
// timed run allocates nothing.
template <typename Call>
int with_scratch(Call call) {
    static void *scratch = nullptr;
    static size_t held = 0;
    size_t bytes = 0;
    if (cudaError_t error = call(nullptr, bytes)) return error;
    if (bytes > held) {
        cudaFree(scratch);
        if (cudaError_t error = cudaMalloc(&scratch, bytes)) return error;
        held = bytes;
    }
    return call(scratch, bytes);
}

}  // namespace

extern "C" {

int cub_sum_rows(const float *src, float *out, const int *starts, int rows) {
    return with_scratch([=](void *scratch, size_t &bytes) {
        return cub::DeviceSegmentedReduce::Sum(scratch, bytes, src, out, rows, starts, starts + 1);
    });
}

int cub_argmax(const float *src, float *best, long long *place, int count) {
    return with_scratch([=](void *scratch, size_t &bytes) {
        return cub::DeviceReduce::ArgMax(scratch, bytes, src, best, place, count);
    });
}

int cub_scan(const float *src, float *out, int count) {
    return with_scratch([=](void *scratch, size_t &bytes) {
        return cub::DeviceScan::InclusiveSum(scratch, bytes, src, out, count);
    });
}

int cub_compact(const float *src, const float *mask, float *out, int *kept, int count) {
    return with_scratch([=](void *scratch, size_t &bytes) {
        return cub::DeviceSelect::Flagged(scratch, bytes, src, mask, out, kept, count);
    });
}

int cub_histogram(const float *src, int *out, int bins, float low, float high, int count) {
    return with_scratch([=](void *scratch, size_t &bytes) {
        return cub::DeviceHistogram::HistogramEven(scratch, bytes, src, out, bins + 1, low, high, count);
    });
}

int cub_sort(const float *src, float *out, int count) {
    return with_scratch([=](void *scratch, size_t &bytes) {
        return cub::DeviceRadixSort::SortKeys(scratch, bytes, src, out, count);
    });
}

int cub_argsort(const float *src, float *sorted, const int *places, int *out, int count) {
    return with_scratch([=](void *scratch, size_t &bytes) {
        return cub::DeviceRadixSort::SortPairs(scratch, bytes, src, sorted, places, out, count);
    });
}
}
