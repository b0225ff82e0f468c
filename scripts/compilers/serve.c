// Asks a real GPU's compiler about programs, on a machine without that GPU.
//
// `scripts/compilers/run` starts this under drm-shim, a library that stands in for the kernel's
// half of a driver. The other half then compiles and "draws" with its real limits. Nothing is
// executed, so we learn whether a program would run, and never what it would compute.
//
// Usage: serve core|compatibility|es
//
// Each line in either direction is a word and then its fields, with a tab before each.
// The server speaks first:
//
//   string         NAME  TEXT                  glGetString, such as GL_RENDERER
//   extension      NAME
//   integer        NAME  ENUM  VALUE...        glGetIntegerv, where this context knows the name
//   highp          BITS                        on ES, the mantissa of a fragment's highp float
//   float-targets  sized|unsized  COUNT        how many float textures one draw can write
//   said           TEXT                        as below
//   ready                                      or `unavailable REASON`, and the server exits
//
// Then it answers requests until its input ends. FORMAT is that of the textures which the
// program writes, rgba8 or rgba32f. The other fields are paths.
//
//   draw      FORMAT  VERTEX  FRAGMENT
//   dispatch  FORMAT  COMPUTE
//
// An answer is any number of these lines:
//
//   said   TEXT          a line that the driver printed or sent through KHR_debug
//   count  NAME  VALUE   instructions, registers, spills, fills or milliseconds
//
// and then one of these. After the last two the server has gone, and must be started again.
//
//   ok
//   refused  compile|link|draw  REASON
//   crashed  SIGNAL
//   timeout

#define _GNU_SOURCE
#define EGL_NO_X11

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES3/gl32.h>
#include <ctype.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

// ES's header serves for desktop GL too, apart from these.
#define GL_CONTEXT_PROFILE_MASK 0x9126
#define GL_TEXTURE_RECTANGLE 0x84F5
#define GL_SAMPLER_2D_RECT 0x8B63
#define GL_GPU_MEMORY_INFO_CURRENT_AVAILABLE_VIDMEM_NVX 0x9049
#define GL_TEXTURE_FREE_MEMORY_ATI 0x87FC

#define LENGTH(array) (sizeof(array) / sizeof((array)[0]))

// The side of every texture. Not a power of two, as most of quadpass's are not.
enum { SIDE = 24 };
enum { MAX_TARGETS = 8 };

static bool is_es;
// Such as 21 for GL 2.1.
static int version;

// ---- Listening to the driver ----
//
// Most drivers report a failure only by printing it, some of them to standard output. So both
// standard streams go to a file in memory, and the answers go to a copy of the original output.

static FILE *answers;
static int printed;

// The first reason to refuse the present program. Empty while there is none.
static char refusal[4096];

static void refuse(const char *format, ...) {
    if (refusal[0] != '\0') return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(refusal, sizeof refusal, format, arguments);
    va_end(arguments);
}

// Ends a line with a text as its last field.
static void finish_line(const char *text) {
    for (; *text != '\0'; text++) fputc(iscntrl((unsigned char)*text) ? ' ' : *text, answers);
    fputc('\n', answers);
}

static void capture_streams(void) {
    answers = fdopen(dup(STDOUT_FILENO), "w");
    printed = memfd_create("printed", 0);
    // Appending lets us empty the file without moving anybody's offset.
    fcntl(printed, F_SETFL, O_APPEND);
    dup2(printed, STDOUT_FILENO);
    dup2(printed, STDERR_FILENO);
    setvbuf(stdout, NULL, _IONBF, 0);
}

// Marks a line that came through KHR_debug as mere information.
#define INFORMATION "information: "

static void GL_APIENTRY on_debug_message(GLenum source, GLenum type, GLuint id, GLenum severity,
                                         GLsizei length, const GLchar *text, const void *user) {
    (void)source, (void)id, (void)severity, (void)user;
    const char *mark = type == GL_DEBUG_TYPE_ERROR ? "" : INFORMATION;
    // A message may span lines, and each of them needs the mark.
    for (const char *end = text + length; text < end;) {
        int span = strcspn(text, "\n");
        dprintf(printed, "%s%.*s\n", mark, span, text);
        text += span + 1;
    }
}

// What a driver says of the machine code that it has made. Negative where it does not say.
struct counts {
    long instructions, registers, spills, fills;
};

static const struct counts NO_COUNTS = {-1, -1, -1, -1};
static struct counts counts;

// The number that ends where `label` starts, as in "12 inst".
static long number_before(const char *line, const char *label) {
    const char *start = strstr(line, label);
    if (start == NULL) return -1;
    while (start > line && isdigit((unsigned char)start[-1])) start--;
    return isdigit((unsigned char)*start) ? atol(start) : -1;
}

// The number that starts where `label` ends, as in "inst: 12".
static long number_after(const char *line, const char *label) {
    const char *start = strstr(line, label);
    return start != NULL ? atol(start + strlen(label)) : -1;
}

// Whether the present program is a compute one. A driver may also compile a fragment shader of
// its own at a dispatch, whose counts are not ours.
static bool computes;

static bool is_about_our_stage(const char *line) {
    // Each driver has its own name for a stage. Intel's compiles for several widths, and we pass
    // over a fragment shader's widest, which is optional.
    static const char *const FRAGMENT[] = {
        "FRAGMENT shader:", "FRAG shader:", "FS shader:", "FS SIMD8", "FS SIMD16", "type: 4,", NULL,
    };
    static const char *const COMPUTE[] = {"COMPUTE shader:", "CL shader:", "CS SIMD", NULL};

    for (const char *const *name = computes ? COMPUTE : FRAGMENT; *name != NULL; name++)
        if (strstr(line, *name) != NULL) return true;
    return false;
}

// Reads a line of statistics. A driver may compile a shader again for what is bound at the
// draw, so the last line counts.
static void read_counts(const char *line) {
    if (!is_about_our_stage(line)) return;
    counts = NO_COUNTS;

    if (strstr(line, " immediates") != NULL) {
        // etnaviv counts words, four to an instruction.
        counts.instructions = number_before(line, " instructions") / 4;
    } else if (strstr(line, " tex_indirect") != NULL) {
        // i915 counts them too, three to an instruction.
        counts.instructions = number_before(line, " inst") / 3;
    } else if (strstr(line, " alu_groups") != NULL) {
        // r600 issues up to five operations as one group.
        counts.instructions = number_before(line, " alu_groups");
    } else if (strstr(line, "inst: ") != NULL) {
        counts.instructions = number_after(line, "inst: ");
        counts.registers = number_after(line, "gpr: ");
    } else {
        counts.instructions = number_before(line, " inst");
    }

    static const char *const REGISTERS[] = {" max-temps", " temps", " registers", " gprs", " full"};
    for (size_t i = 0; i < LENGTH(REGISTERS) && counts.registers < 0; i++)
        counts.registers = number_before(line, REGISTERS[i]);

    counts.fills = number_before(line, " spills:fills");
    if (counts.fills >= 0) {
        // As in "10:31 spills:fills".
        char rest[48];
        snprintf(rest, sizeof rest, ":%ld spills:fills", counts.fills);
        counts.spills = number_before(line, rest);
    } else {
        // freedreno counts its stores to private memory, and its loads from there.
        counts.spills = number_before(line, " stp");
        counts.fills = number_before(line, " ldp");
    }
}

static void report_count(const char *name, long value) {
    if (value >= 0) fprintf(answers, "count\t%s\t%ld\n", name, value);
}

// Passes on what the driver has said since the last call. Anything that it printed refuses the
// program, so that a complaint which we have never met cannot pass unseen.
static void relay(void) {
    // A driver that fails may print the whole shader. The start says why.
    static char text[1 << 16];
    ssize_t length = pread(printed, text, sizeof text - 1, 0);
    text[length > 0 ? length : 0] = '\0';
    if (ftruncate(printed, 0) != 0) abort();

    // The first line of a complaint is often only a heading, so the reason takes three.
    char reason[512] = "";
    int complaints = 0;
    char *rest = text;
    for (char *line; (line = strtok_r(rest, "\n", &rest)) != NULL;) {
        fputs("said\t", answers);
        finish_line(line);
        if (strncmp(line, INFORMATION, strlen(INFORMATION)) == 0) {
            read_counts(line);
        } else if (complaints++ < 3) {
            size_t used = strlen(reason);
            snprintf(reason + used, sizeof reason - used, "%s%s", used > 0 ? " " : "", line);
        }
    }
    if (complaints > 0) refuse("%s", reason);
}

// ---- Crashes and time-outs ----

// Stdio is not safe in a signal handler, but the process is lost anyway, and the driver never
// touches our stream.
static void on_signal(int number) {
    relay();
    if (number == SIGPROF || number == SIGALRM)
        fputs("timeout\n", answers);
    else
        fprintf(answers, "crashed\tSIG%s\n", sigabbrev_np(number));
    fflush(answers);
    _exit(EXIT_FAILURE);
}

static void catch_signals(void) {
    // A compiler that has overflowed the stack leaves the handler no room on it.
    static char spare[1 << 18];
    sigaltstack(&(stack_t){.ss_sp = spare, .ss_size = sizeof spare}, NULL);

    const int numbers[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGABRT, SIGPROF, SIGALRM};
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_ONSTACK | SA_RESETHAND};
    for (size_t i = 0; i < LENGTH(numbers); i++) sigaction(numbers[i], &action, NULL);
}

// Zero lifts the limit. It counts the processor's time, so a busy machine changes no verdict.
static void limit_time(int seconds) {
    setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = seconds}, NULL);
    // A driver that waits for the GPU which is not there uses no processor at all.
    alarm(10 * seconds);
}

// ---- The context ----

// Mesa gives the highest version that is compatible with the one asked for.
static bool open_context(const char *api) {
    is_es = strcmp(api, "es") == 0;
    bool is_core = strcmp(api, "core") == 0;

    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    if (!eglInitialize(display, NULL, NULL)) return false;
    if (!eglBindAPI(is_es ? EGL_OPENGL_ES_API : EGL_OPENGL_API)) return false;

    // Drivers send their statistics only to a debug context.
    EGLint attributes[] = {
        EGL_CONTEXT_FLAGS_KHR,     EGL_CONTEXT_OPENGL_DEBUG_BIT_KHR,
        EGL_CONTEXT_MAJOR_VERSION, is_core ? 3 : 2,
        // From 3.2 on, the core profile is the default.
        EGL_CONTEXT_MINOR_VERSION, is_core ? 2 : 0,
        EGL_NONE,
    };
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes);
    if (context == EGL_NO_CONTEXT && is_core) {
        // GL 3.1 has no profiles, but may lack what the core profile lacks.
        attributes[5] = 1;
        context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes);
    }
    if (context == EGL_NO_CONTEXT) return false;
    if (!eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context)) return false;

    const char *text = (const char *)glGetString(GL_VERSION);
    text += strcspn(text, "0123456789");
    version = 10 * (text[0] - '0') + (text[2] - '0');
    return true;
}

static void clear_errors(void) {
    while (glGetError() != GL_NO_ERROR) {}
}

// ---- Textures and targets ----

// How a texture's format is put to the driver.
struct format {
    GLenum internal;
    GLenum type;
};

static const struct format SIZED_FLOATS = {GL_RGBA32F, GL_FLOAT};
// All that most ES 2.0 devices know.
static const struct format UNSIZED_FLOATS = {GL_RGBA, GL_FLOAT};

static struct format bytes = {GL_RGBA8, GL_UNSIGNED_BYTE};
// The spelling that can be drawn to here, if there is one.
static const struct format *floats;

// The textures that the present request has made.
static GLuint textures[128];
static size_t texture_count;

// Makes a texture, and leaves it bound to the active unit.
static GLuint new_texture(GLenum target) {
    if (texture_count == LENGTH(textures)) abort();
    GLuint *texture = &textures[texture_count++];
    glGenTextures(1, texture);
    glBindTexture(target, *texture);
    // As quadpass sets them. Some drivers compile these into the shader.
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(target, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glTexParameteri(target, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(target, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    return *texture;
}

static GLuint new_filled_texture(GLenum target, struct format format) {
    GLuint texture = new_texture(target);
    if (target == GL_TEXTURE_2D_ARRAY)
        glTexImage3D(target, 0, format.internal, SIDE, SIDE, 2, 0, GL_RGBA, format.type, NULL);
    else
        glTexImage2D(target, 0, format.internal, SIDE, SIDE, 0, GL_RGBA, format.type, NULL);
    return texture;
}

// Binds a new framebuffer with this many targets, and says whether it can be drawn to.
static bool attach_targets(struct format format, int count) {
    static GLuint framebuffer;
    glDeleteFramebuffers(1, &framebuffer);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);

    GLenum attachments[MAX_TARGETS];
    for (int i = 0; i < count; i++) {
        attachments[i] = GL_COLOR_ATTACHMENT0 + i;
        GLuint texture = new_filled_texture(GL_TEXTURE_2D, format);
        glFramebufferTexture2D(GL_FRAMEBUFFER, attachments[i], GL_TEXTURE_2D, texture, 0);
    }
    if (count > 1) glDrawBuffers(count, attachments);
    return glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
}

static void delete_textures(void) {
    glDeleteTextures(texture_count, textures);
    texture_count = 0;
}

// ---- The greeting ----

static void report_string(const char *name, GLenum value) {
    fprintf(answers, "string\t%s\t", name);
    const char *text = (const char *)glGetString(value);
    finish_line(text != NULL ? text : "");
}

static void report_extensions(void) {
    if (version >= 30) {
        GLint count = 0;
        glGetIntegerv(GL_NUM_EXTENSIONS, &count);
        for (GLint i = 0; i < count; i++)
            fprintf(answers, "extension\t%s\n", glGetStringi(GL_EXTENSIONS, i));
        return;
    }
    char *list = strdup((const char *)glGetString(GL_EXTENSIONS));
    for (char *name = strtok(list, " "); name != NULL; name = strtok(NULL, " "))
        fprintf(answers, "extension\t%s\n", name);
    free(list);
}

static void report_integers(const char *name, GLenum value, int count) {
    GLint numbers[4] = {0};
    clear_errors();
    if (value == GL_MAX_COMPUTE_WORK_GROUP_SIZE || value == GL_MAX_COMPUTE_WORK_GROUP_COUNT)
        for (int i = 0; i < count; i++) glGetIntegeri_v(value, i, &numbers[i]);
    else
        glGetIntegerv(value, numbers);
    if (glGetError() != GL_NO_ERROR) return;

    fprintf(answers, "integer\t%s\t%u", name, value);
    for (int i = 0; i < count; i++) fprintf(answers, "\t%d", numbers[i]);
    fputc('\n', answers);
}

static int count_float_targets(struct format format) {
    int count = 0;
    while (count < MAX_TARGETS) {
        clear_errors();
        bool works = attach_targets(format, count + 1) && glGetError() == GL_NO_ERROR;
        delete_textures();
        if (!works) break;
        count++;
    }
    return count;
}

static void report_float_targets(void) {
    int sized = count_float_targets(SIZED_FLOATS);
    // To desktop GL, the unsized spelling means bytes.
    int unsized = is_es ? count_float_targets(UNSIZED_FLOATS) : 0;
    fprintf(answers, "float-targets\tsized\t%d\n", sized);
    fprintf(answers, "float-targets\tunsized\t%d\n", unsized);
    if (unsized > 0) floats = &UNSIZED_FLOATS;
    if (sized > 0) floats = &SIZED_FLOATS;
}

#define STRING(name) report_string(#name, name)
#define INTEGERS(name, count) report_integers(#name, name, count)

static void greet(void) {
    STRING(GL_VENDOR);
    STRING(GL_RENDERER);
    STRING(GL_VERSION);
    STRING(GL_SHADING_LANGUAGE_VERSION);
    report_extensions();

    INTEGERS(GL_CONTEXT_PROFILE_MASK, 1);
    INTEGERS(GL_NUM_EXTENSIONS, 1);
    INTEGERS(GL_MAX_TEXTURE_SIZE, 1);
    INTEGERS(GL_MAX_VIEWPORT_DIMS, 2);
    INTEGERS(GL_MAX_TEXTURE_IMAGE_UNITS, 1);
    INTEGERS(GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS, 1);
    INTEGERS(GL_MAX_VERTEX_ATTRIBS, 1);
    INTEGERS(GL_MAX_FRAGMENT_UNIFORM_VECTORS, 1);
    INTEGERS(GL_MAX_FRAGMENT_UNIFORM_COMPONENTS, 1);
    INTEGERS(GL_MAX_DRAW_BUFFERS, 1);
    INTEGERS(GL_MAX_COLOR_ATTACHMENTS, 1);
    INTEGERS(GL_MAX_COMPUTE_IMAGE_UNIFORMS, 1);
    INTEGERS(GL_MAX_COMPUTE_UNIFORM_COMPONENTS, 1);
    INTEGERS(GL_MAX_COMPUTE_WORK_GROUP_INVOCATIONS, 1);
    INTEGERS(GL_MAX_COMPUTE_WORK_GROUP_SIZE, 3);
    INTEGERS(GL_MAX_COMPUTE_WORK_GROUP_COUNT, 3);
    INTEGERS(GL_MAX_COMPUTE_SHARED_MEMORY_SIZE, 1);
    INTEGERS(GL_GPU_MEMORY_INFO_CURRENT_AVAILABLE_VIDMEM_NVX, 1);
    INTEGERS(GL_TEXTURE_FREE_MEMORY_ATI, 4);

    if (is_es) {
        GLint range[2], bits = 0;
        glGetShaderPrecisionFormat(GL_FRAGMENT_SHADER, GL_HIGH_FLOAT, range, &bits);
        fprintf(answers, "highp\t%d\n", bits);
    }
    report_float_targets();
    clear_errors();
}

// ---- Requests ----

static void give_up(const char *what, const char *detail) {
    fprintf(answers, "unavailable\t%s: ", what);
    finish_line(detail);
    exit(EXIT_FAILURE);
}

static char *read_file(const char *path) {
    FILE *file = fopen(path, "r");
    char *text = NULL;
    size_t room = 0;
    // A shader has no NUL in it, so this reads to the end.
    if (file == NULL || getdelim(&text, &room, '\0', file) < 0) give_up("cannot read", path);
    fclose(file);
    return text;
}

static bool compile(GLuint program, GLenum stage, const char *text) {
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &text, NULL);
    glCompileShader(shader);

    GLint compiled = GL_FALSE;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (!compiled) {
        char log[sizeof refusal] = "";
        glGetShaderInfoLog(shader, sizeof log, NULL, log);
        refuse("%s", log[0] != '\0' ? log : "no log");
    }
    glAttachShader(program, shader);
    glDeleteShader(shader);
    return compiled;
}

static bool link_program(GLuint program) {
    glLinkProgram(program);

    GLint linked = GL_FALSE;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (!linked) {
        char log[sizeof refusal] = "";
        glGetProgramInfoLog(program, sizeof log, NULL, log);
        refuse("%s", log[0] != '\0' ? log : "no log");
    }
    return linked;
}

// Gives each sampler of the program in use a texture of its kind, and each image one too.
static void bind_textures(GLuint program, struct format written) {
    // Floats are the harder case: on some GPUs they take twice the registers.
    struct format read = floats != NULL ? *floats : bytes;
    GLint uniforms = 0;
    glGetProgramiv(program, GL_ACTIVE_UNIFORMS, &uniforms);

    // Unit 0 is left for making the textures that no sampler reads.
    int unit = 1;
    for (GLint i = 0; i < uniforms; i++) {
        char name[256];
        GLint size;
        GLenum type;
        glGetActiveUniform(program, i, sizeof name, NULL, &size, &type, name);
        GLint location = glGetUniformLocation(program, name);

        if (type == GL_IMAGE_2D) {
            GLint binding = 0;
            glGetUniformiv(program, location, &binding);
            // ES takes only an immutable texture as an image.
            GLuint texture = new_texture(GL_TEXTURE_2D);
            glTexStorage2D(GL_TEXTURE_2D, 1, written.internal, SIDE, SIDE);
            glBindImageTexture(binding, texture, 0, GL_FALSE, 0, GL_READ_WRITE, written.internal);
            continue;
        }

        GLenum target;
        if (type == GL_SAMPLER_2D) target = GL_TEXTURE_2D;
        else if (type == GL_SAMPLER_2D_ARRAY) target = GL_TEXTURE_2D_ARRAY;
        else if (type == GL_SAMPLER_2D_RECT) target = GL_TEXTURE_RECTANGLE;
        else continue;
        glActiveTexture(GL_TEXTURE0 + unit);
        new_filled_texture(target, read);
        glUniform1i(location, unit++);
        glActiveTexture(GL_TEXTURE0);
    }
}

// How many targets a fragment shader writes. Before GL 4.3 and ES 3.1 a program cannot list its
// outputs, so we find their names in the text, and ask where each element lies.
static int count_targets(GLuint program, const char *text) {
    static const char DECLARATION[] = "out vec4 ";
    int count = 1;
    if (version < 30) return count;

    while ((text = strstr(text, DECLARATION)) != NULL) {
        text += strlen(DECLARATION);
        int length = strcspn(text, "[;,) ");
        for (int i = -1; i < MAX_TARGETS; i++) {
            // The bare name comes first, for an output that is no array.
            char name[256];
            snprintf(name, sizeof name, i < 0 ? "%.*s" : "%.*s[%d]", length, text, i);
            GLint location = glGetFragDataLocation(program, name);
            if (location >= count && location < MAX_TARGETS) count = location + 1;
        }
    }
    return count;
}

// A program's only attribute gets location 0, so one quad serves them all.
static void bind_quad(void) {
    static const GLfloat CORNERS[] = {0, 0, 1, 0, 0, 1, 1, 1};
    GLuint array, buffer;
    if (version >= 30) {
        glGenVertexArrays(1, &array);
        glBindVertexArray(array);
    }
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, sizeof CORNERS, CORNERS, GL_STATIC_DRAW);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);
    glViewport(0, 0, SIDE, SIDE);
}

// Gives each storage block of a compute program a buffer.
static void bind_buffers(GLuint program) {
    static GLuint buffer;
    if (buffer == 0) {
        glGenBuffers(1, &buffer);
        glBindBuffer(GL_SHADER_STORAGE_BUFFER, buffer);
        glBufferData(GL_SHADER_STORAGE_BUFFER, 1 << 16, NULL, GL_DYNAMIC_COPY);
    }
    GLint blocks = 0;
    glGetProgramInterfaceiv(program, GL_SHADER_STORAGE_BLOCK, GL_ACTIVE_RESOURCES, &blocks);
    for (GLint i = 0; i < blocks; i++) {
        const GLenum property = GL_BUFFER_BINDING;
        GLint binding = 0;
        glGetProgramResourceiv(program, GL_SHADER_STORAGE_BLOCK, i, 1, &property, 1, NULL,
                               &binding);
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, binding, buffer);
    }
}

// Takes a program as far as it will go, and returns the name of the last stage that it reached.
// With no vertex shader, `text` is a compute shader.
static const char *attempt(GLuint program, struct format format, const char *vertex,
                           const char *text) {
    bool draws = vertex != NULL;
    if (draws && !compile(program, GL_VERTEX_SHADER, vertex)) return "compile";
    if (!compile(program, draws ? GL_FRAGMENT_SHADER : GL_COMPUTE_SHADER, text)) return "compile";
    if (!link_program(program)) return "link";

    // Many drivers make machine code only now, when they know what the program is bound to.
    glUseProgram(program);
    bind_textures(program, format);
    if (draws) {
        int targets = count_targets(program, text);
        if (!attach_targets(format, targets)) refuse("%d such targets cannot be drawn to", targets);
        glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    } else {
        bind_buffers(program);
        glDispatchCompute(1, 1, 1);
    }
    glFlush();

    GLenum error = glGetError();
    if (error != GL_NO_ERROR) refuse("GL error 0x%04X", error);
    return "draw";
}

// Tries a program, and leaves the verdict in `refusal` and `counts`. Returns as `attempt` does.
static const char *judge(struct format format, const char *vertex, const char *text) {
    refusal[0] = '\0';
    counts = NO_COUNTS;
    computes = vertex == NULL;
    GLuint program = glCreateProgram();
    const char *stage = attempt(program, format, vertex, text);

    glUseProgram(0);
    glDeleteProgram(program);
    delete_textures();
    clear_errors();
    relay();
    return stage;
}

// Whether this driver gives counts for each shader that it finishes. Some drop a shader without
// a word, lima for one, and then the missing counts are the only sign.
static bool gives_counts;

// Tries a program that no GPU can refuse, to see that the driver works and what it tells.
static void calibrate(void) {
    const char *vertex = "attribute vec4 corner; void main() { gl_Position = corner; }";
    const char *fragment = "void main() { gl_FragColor = vec4(0.5); }";
    // With no version line these are GLSL 1.00 or 1.10, which Mesa takes in a core context too.
    judge(bytes, vertex, fragment);
    if (refusal[0] != '\0') give_up("the simplest program was refused", refusal);
    gives_counts = counts.instructions >= 0;
}

static struct format format_named(const char *name) {
    if (strcmp(name, "rgba8") == 0) return bytes;
    if (strcmp(name, "rgba32f") != 0) give_up("no such format", name);
    return floats != NULL ? *floats : SIZED_FLOATS;
}

static void answer(char *request) {
    char *verb = strsep(&request, "\t");
    char *format = strsep(&request, "\t");
    bool draws = strcmp(verb, "draw") == 0;
    char *vertex_path = draws ? strsep(&request, "\t") : NULL;
    if (request == NULL || !(draws || strcmp(verb, "dispatch") == 0)) give_up("bad request", verb);
    char *vertex = draws ? read_file(vertex_path) : NULL;
    char *text = read_file(request);

    clock_t start = clock();
    const char *stage = judge(format_named(format), vertex, text);
    free(vertex);
    free(text);
    if (gives_counts && counts.instructions < 0) refuse("the driver silently made no code");

    report_count("instructions", counts.instructions);
    report_count("registers", counts.registers);
    report_count("spills", counts.spills);
    report_count("fills", counts.fills);
    report_count("milliseconds", (clock() - start) / (CLOCKS_PER_SEC / 1000));
    if (refusal[0] == '\0') {
        fputs("ok\n", answers);
    } else {
        fprintf(answers, "refused\t%s\t", stage);
        finish_line(refusal);
    }
}

int main(int count, char **arguments) {
    const char *api = count == 2 ? arguments[1] : "";
    const char *setting = getenv("QUADPASS_COMPILE_SECONDS");
    int seconds = setting != NULL ? atoi(setting) : 60;

    capture_streams();
    catch_signals();
    limit_time(60);
    if (!open_context(api)) {
        relay();
        give_up("this driver has no such context", api);
    }
    if (is_es && version < 30) bytes.internal = GL_RGBA;
    greet();
    bind_quad();

    // Synchronous messages also keep a driver from compiling on other threads.
    glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    glDebugMessageControl(GL_DONT_CARE, GL_DONT_CARE, GL_DONT_CARE, 0, NULL, GL_TRUE);
    glDebugMessageCallback(on_debug_message, NULL);
    // What was said so far is about the shim and our probes, and about no program.
    relay();
    calibrate();
    fputs("ready\n", answers);

    char *request = NULL;
    size_t room = 0;
    while (true) {
        limit_time(0);
        fflush(answers);
        // Some drivers crash as they unload, so skip their exit handlers.
        if (getline(&request, &room, stdin) < 0) _exit(EXIT_SUCCESS);
        request[strcspn(request, "\n")] = '\0';
        limit_time(seconds);
        answer(request);
    }
}
