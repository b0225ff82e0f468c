/* Adopted contexts of desktop GL and of ES, and their textures. */

#include <stdio.h>

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>

#include "support.h"

enum { ROWS = 3, COLS = 5 };

static EGLDisplay display;

static EGLContext make_current(int is_es) {
    const EGLint es2[] = {EGL_CONTEXT_CLIENT_VERSION, 2, EGL_NONE};
    EGLContext context;

    CHECK(eglBindAPI(is_es ? EGL_OPENGL_ES_API : EGL_OPENGL_API));
    context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, is_es ? es2 : NULL);
    CHECK(eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context));
    return context;
}

static void open_display(void) {
    EGLDeviceEXT devices[16];
    EGLint count = 0;

    ((PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT"))(COUNT(devices), devices, &count);
    for (int i = 0; i < count; i++) {
        display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, devices[i], NULL);
        if (eglInitialize(display, NULL, NULL)) return;
    }
    CHECK(!"an EGL device opens");
}

static GLuint texture_of(GLenum target, const grid *levels) {
    GLubyte bytes[ROWS][COLS][4];
    GLuint name;

    EACH(*levels) bytes[y][x][c] = (GLubyte)lround(255 * AT(*levels, y, x, c));
    glGenTextures(1, &name);
    glBindTexture(target, name);
    glTexImage2D(target, 0, GL_RGBA, COLS, ROWS, 0, GL_RGBA, GL_UNSIGNED_BYTE, bytes);
    return name;
}

static void textures_go_in_and_out(GLenum target) {
    grid picture = noise(ROWS, COLS, 4), inverted = picture;
    qp_array *frame = like(&picture), *result = like(&picture);
    GLuint texture;

    EACH(picture) {
        AT(picture, y, x, c) *= 256.0 / 255;
        AT(inverted, y, x, c) = 1 - AT(picture, y, x, c);
    }
    texture = texture_of(target, &picture);
    OK(qp_import(frame, target, texture));
    EXPECT(frame, &picture, 1e-6);

    OK(qp_evaluate("1 - x", &(qp_operand){"x", frame, 0, {0}}, 1, result));
    OK(qp_export(result, target, texture));
    OK(qp_import(frame, target, texture));
    EXPECT(frame, &inverted, 1e-6);

    INVALID(qp_import(frame, target, 0), "not the name");
    picture = zeros(ROWS + 1, COLS, 4);
    INVALID(qp_import(like(&picture), target, texture), "rows");
    glDeleteTextures(1, &texture);
}

static void the_state_comes_back_after_a_failure(void) {
    const grid g = noise(ROWS, COLS, 1);
    GLint viewport[4];

    glEnable(GL_CULL_FACE);
    glViewport(1, 2, 30, 40);
    OK(qp_begin(gpu));
    OK(qp_sobel(upload(&g), like(&g), NULL));
    /* It is set aside for the whole scope, and not by each call. */
    CHECK(!glIsEnabled(GL_CULL_FACE));
    INVALID(qp_export(NULL, GL_TEXTURE_2D, 1), "src is NULL");
    CHECK(qp_end(gpu) == QP_ERROR_INVALID_ARGUMENT);
    glGetIntegerv(GL_VIEWPORT, viewport);
    CHECK(glIsEnabled(GL_CULL_FACE) && viewport[0] == 1 && viewport[3] == 40 && glGetError() == GL_NO_ERROR);
}

static void a_call_fails_unless_the_context_is_current(EGLContext context) {
    const grid g = noise(ROWS, COLS, 1);
    const qp_array *array = upload(&g);
    qp_context *own = open_context(NULL, QP_PATH_AUTO);
    float sum;

    OK(qp_begin(own));
    INVALID(qp_sum(array, &sum, 1), "not current");
    CHECK(qp_end(own) == QP_ERROR_INVALID_ARGUMENT);
    qp_context_free(own);
    CHECK(eglGetCurrentContext() == context);

    CHECK(eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT));
    INVALID(qp_sum(array, &sum, 1), "not current");
    CHECK(eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context));
    EXPECT(array, &g, 0);
}

static int count_textures(void) {
    int count = 0;
    /* Drivers hand names out from 1 up, and these tests take far fewer. */
    for (GLuint name = 1; name < 1000; name++) count += glIsTexture(name);
    return count;
}

static void release_in_a_scope_that_has_failed(void) {
    glEnable(GL_CULL_FACE);
    OK(qp_begin(gpu));
    INVALID(qp_export(NULL, GL_TEXTURE_2D, 1), "src is NULL");
    CHECK(qp_context_release(gpu) == QP_ERROR_INVALID_ARGUMENT);
    CHECK(qp_end(gpu) == QP_ERROR_INVALID_ARGUMENT);
    CHECK(glIsEnabled(GL_CULL_FACE) && glGetError() == GL_NO_ERROR);
}

static void only_a_release_deletes_textures(int is_released) {
    const int before = count_textures();

    CHECK(before > 0);
    if (is_released) release_in_a_scope_that_has_failed();
    free_all();
    qp_context_free(gpu);
    gpu = NULL;
    CHECK(count_textures() == (is_released ? 0 : before));
}

static qp_function find_nothing(const char *name) {
    (void)name;
    return NULL;
}

static void an_own_context_stays_current_until_a_scope_ends(void) {
    qp_context *own = open_context(NULL, QP_PATH_AUTO);

    OK(qp_context_finish(own));
    CHECK(eglGetCurrentContext() != EGL_NO_CONTEXT);
    OK(qp_begin(own));
    OK(qp_end(own));
    CHECK(eglGetCurrentContext() == EGL_NO_CONTEXT);
    qp_context_free(own);
}

void test_embedding(void) {
    open_display();
    an_own_context_stays_current_until_a_scope_ends();
    for (size_t i = 0; qp_profile_name(i); i++) {
        const int is_es = strncmp(qp_profile_name(i), "gles", 4) == 0;
        const EGLContext context = make_current(is_es);
        qp_context_options options;

        CHECK(qp_context_adopt(NULL, find_nothing, &gpu) != QP_OK && gpu == NULL);
        OK(qp_context_options_init(&options, sizeof options));
        options.profile = running = qp_profile_name(i);
        OK(qp_context_adopt(&options, eglGetProcAddress, &gpu));
        textures_go_in_and_out(GL_TEXTURE_2D);
        if (!is_es) textures_go_in_and_out(GL_TEXTURE_RECTANGLE);
        the_state_comes_back_after_a_failure();
        a_call_fails_unless_the_context_is_current(context);
        only_a_release_deletes_textures(i % 2);

        printf("embedding: ok, on %s as %s\n", (const char *)glGetString(GL_RENDERER), running);
        CHECK(eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT));
        CHECK(eglDestroyContext(display, context));
    }
    FAILS(qp_context_adopt(NULL, eglGetProcAddress, &gpu), QP_ERROR_NO_DRIVER, "current");
}
