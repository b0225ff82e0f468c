// The class `Scope` of docs/c.md, which `scripts/c-test` copies into scope.hpp, ends its scope once.

#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "scope.hpp"

static bool an_exception_ends_the_scope(qp_context *gpu) {
    try {
        Scope scope(gpu);
        qp_transpose(nullptr, nullptr);
        throw std::logic_error("the application's own");
    } catch (const std::logic_error &) {
    }
    // This would fail if the scope were still open.
    return qp_context_finish(gpu) == QP_OK;
}

static bool the_end_throws_the_first_failure(qp_context *gpu) {
    try {
        Scope scope(gpu);
        qp_transpose(nullptr, nullptr);
        scope.end();
    } catch (const std::runtime_error &error) {
        // A second `qp_end` would have left a message of its own.
        return std::strstr(error.what(), "qp_transpose") && std::strcmp(error.what(), qp_last_error()) == 0;
    }
    return false;
}

int main() {
    qp_context *gpu;
    qp_context_new(nullptr, &gpu);
    const bool passed = an_exception_ends_the_scope(gpu) && the_end_throws_the_first_failure(gpu);
    qp_context_free(gpu);
    std::puts(passed ? "ok" : qp_last_error());
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
