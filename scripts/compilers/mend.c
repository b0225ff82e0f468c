// Fills the gaps in Mesa's drm-shim. It is loaded just before the shim, so it sees each call first.

#define _GNU_SOURCE

#include <dlfcn.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>

// Debian's libdrm calls this checked form of realpath, which the shim does not know.
char *__realpath_chk(const char *path, char *resolved, size_t room) {
    (void)room;
    return realpath(path, resolved);
}

// Requests that the shim fails, at which a driver complains or gives up. Each only hands over work
// or waits for it, so success is all the answer that it needs.
static const struct {
    const char *driver;
    // Its number among that driver's own requests, in the kernel's header.
    unsigned number;
} MISSING[] = {
    {"vc4", 0x00},  // DRM_VC4_SUBMIT_CL
    {"vc4", 0x01},  // DRM_VC4_WAIT_SEQNO
    {"vc4", 0x02},  // DRM_VC4_WAIT_BO
    {"v3d", 0x07},  // DRM_V3D_SUBMIT_CSD
    {"r300", 0x2A}, // DRM_RADEON_GEM_BUSY
    {"r600", 0x2A}, // DRM_RADEON_GEM_BUSY
    {"i915", 0x1D}, // DRM_I915_GEM_PWRITE
};

// The kind of every request to a GPU, and the number at which a driver's own start.
enum { DRM_TYPE = 'd', DRM_COMMAND_BASE = 0x40 };

int ioctl(int file, unsigned long request, ...) {
    va_list arguments;
    va_start(arguments, request);
    void *argument = va_arg(arguments, void *);
    va_end(arguments);

    const char *driver = getenv("MESA_LOADER_DRIVER_OVERRIDE");
    if (driver != NULL && _IOC_TYPE(request) == DRM_TYPE) {
        for (size_t i = 0; i < sizeof MISSING / sizeof MISSING[0]; i++) {
            unsigned number = DRM_COMMAND_BASE + MISSING[i].number;
            if (_IOC_NR(request) == number && strcmp(driver, MISSING[i].driver) == 0) return 0;
        }
    }

    static int (*shim)(int, unsigned long, ...);
    if (shim == NULL) shim = dlsym(RTLD_NEXT, "ioctl");
    return shim(file, request, argument);
}
