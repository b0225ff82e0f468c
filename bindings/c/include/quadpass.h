/*
 * quadpass: general-purpose GPU computing on plain OpenGL. docs/c.md is the manual.
 * SPDX-License-Identifier: MIT OR Apache-2.0
 *
 * These rules hold for every function:
 *
 * - One that can fail returns a `qp_status`, and `qp_last_error` then has the cause.
 * - No pointer may be NULL unless its description says so. Any other must point to what its type and
 *   its count say. Text is UTF-8 and ends with a zero. No pointer to your own memory is kept.
 * - A new handle is returned through the last argument, which is set to NULL on failure.
 * - A handle belongs to the thread that made it. On any other, a call gives `QP_ERROR_WRONG_THREAD`.
 * - A free takes NULL, may come in any order and on any thread, and makes no GL call.
 * - Sizes are rows, then columns. Row 0 is first in memory. An element has 1 to 4 channels.
 * - An op takes its inputs, then `dst`, then its settings. It overwrites `dst`, which has the result's
 *   shape and channels, and is none of the inputs.
 * - A struct that starts with `size` may grow. Fill it with its `_init` function, then change fields.
 * - `qp_region` and `qp_operand` never grow, so they may be written as literals.
 * - An `int` that switches something on is true unless it is 0.
 */

#ifndef QUADPASS_H
#define QUADPASS_H

/* Generated from bindings/c/src by `scripts/c-lint --write-header`. Do not edit. */

#include <stddef.h>
#include <stdint.h>

/**
 * As a context's `device`: the best one that works.
 */
#define QP_DEVICE_BEST (-1)

/**
 * As a blur's `radius`: `floor(4 sigma + 0.5)`, or with fixed taps `sqrt(18) sigma`.
 */
#define QP_RADIUS_DEFAULT (-1.0)

/**
 * A two-dimensional array on the GPU, of any size, whose elements are 1 to 4 floats.
 *
 * If an op fails while it is writing an array, that cannot be read until all of it is overwritten.
 */
typedef struct qp_array qp_array;

/**
 * Kernels that are to run one after another. Their outputs are given names, and an input of a later
 * kernel reads the latest output of its own name. Where it pays, they share a pass.
 */
typedef struct qp_chain qp_chain;

/**
 * A GL context, and all that quadpass keeps in it.
 */
typedef struct qp_context qp_context;

/**
 * An array of whole numbers from 0 up, on the GPU: indices, or counts. Unlike floats, they stay exact
 * past 2^24.
 */
typedef struct qp_int_array qp_int_array;

/**
 * A compiled kernel, with the arrays that are bound to it and the values of its uniforms. Those stay
 * from run to run. A call that fails to change one leaves it as it was.
 */
typedef struct qp_kernel qp_kernel;

/**
 * The text and the declarations of a kernel. It belongs to no context, and can build for several.
 */
typedef struct qp_kernel_builder qp_kernel_builder;

/**
 * A copy of an array with ever smaller versions of it, for a sampler's level of detail.
 */
typedef struct qp_mipmaps qp_mipmaps;

/**
 * `QP_OK`, or one of the `QP_ERROR_` codes. A later release may add codes.
 */
typedef int32_t qp_status;

/**
 * One of the `QP_PATH_` constants: the kind of shader that does the work.
 */
typedef int32_t qp_path;

/**
 * The settings of a context.
 */
typedef struct qp_context_options {
  /**
   * Set by `qp_context_options_init`.
   */
  size_t size;
  /**
   * Acts as the profile of this name, such as "gles2". NULL, the default, takes the best.
   */
  const char *profile;
  /**
   * Tile and workgroup sizes, as `quadpass bench --tune` prints them; or NULL.
   */
  const char *tuning;
  /**
   * Lowers the longest side of a texture, so that arrays are tiled sooner. 0 leaves it as it is.
   */
  size_t max_texture_size;
  /**
   * Caps the bytes that the context holds on the GPU. 0 chooses by the device.
   */
  uint64_t memory_budget;
  /**
   * A place in the `devices` of a `qp_report`, or `QP_DEVICE_BEST`. An adopted context ignores it.
   */
  int device;
  /**
   * `QP_PATH_AUTO` by default.
   */
  qp_path path;
  /**
   * Takes the profile from the variable `QUADPASS_PROFILE`, if that is set and `profile` is NULL.
   */
  int read_environment;
  /**
   * Accepts a device whose arithmetic is less than `float`. No tolerance holds there.
   */
  int allow_reduced_precision;
} qp_context_options;

/**
 * Any GL function.
 */
typedef void (*qp_function)(void);

/**
 * Finds a GL function by name, or returns NULL. `eglGetProcAddress` is one.
 */
typedef qp_function (*qp_loader)(const char *name);

/**
 * One of the `QP_STORAGE_` constants: how a context stores a float.
 */
typedef int32_t qp_storage;

/**
 * The driver behind a context, and the limits that the context keeps to. The library owns it, and a
 * later release may add fields at the end.
 */
typedef struct qp_info {
  /**
   * `GL_RENDERER`.
   */
  const char *renderer;
  /**
   * `GL_VENDOR`.
   */
  const char *vendor;
  /**
   * `GL_VERSION`.
   */
  const char *version;
  /**
   * The name of the profile in use.
   */
  const char *profile;
  /**
   * The longest side of a texture. Larger arrays are tiled.
   */
  size_t max_texture_size;
  /**
   * The textures that one shader can read.
   */
  size_t texture_units;
  /**
   * The textures that one shader can write.
   */
  size_t render_targets;
  /**
   * The four-number uniforms that one shader can have.
   */
  size_t uniform_vectors;
  /**
   * The most invocations in a workgroup; 0 without compute shaders.
   */
  size_t max_invocations;
  /**
   * A workgroup's `shared` memory in bytes; 0 without compute shaders.
   */
  size_t shared_memory;
  /**
   * The most bytes that the context holds on the GPU.
   */
  uint64_t memory_budget;
  /**
   * The measured significant bits of fragment arithmetic; a `float` has 24.
   */
  uint32_t precision_bits;
  /**
   * How floats are stored.
   */
  qp_storage storage;
  /**
   * Whether the renderer runs on the CPU.
   */
  int software;
  /**
   * Whether the profile has compute shaders.
   */
  int compute;
} qp_info;

/**
 * What a context has done since it was made, and what it holds.
 */
typedef struct qp_stats {
  /**
   * Quads drawn: work on the fragment path.
   */
  uint64_t draws;
  /**
   * Dispatches: work on the compute path.
   */
  uint64_t dispatches;
  /**
   * Shader programs compiled.
   */
  uint64_t programs_compiled;
  /**
   * Textures and buffers allocated, as opposed to reused.
   */
  uint64_t allocations;
  /**
   * The bytes of GPU memory held now, those kept for reuse included.
   */
  uint64_t bytes_held;
  /**
   * The most bytes held at any one time.
   */
  uint64_t peak_bytes_held;
  /**
   * The GL objects owned now.
   */
  uint64_t gl_objects;
} qp_stats;

/**
 * One of the `QP_SAMPLE_` constants: the type of the numbers in your memory.
 */
typedef int32_t qp_sample_type;

/**
 * A rectangle of an array. This struct is final: no release will add to it.
 */
typedef struct qp_region {
  /**
   * Its first row.
   */
  size_t row;
  /**
   * Its first column.
   */
  size_t col;
  /**
   * How many rows it has.
   */
  size_t rows;
  /**
   * How many columns it has.
   */
  size_t cols;
} qp_region;

/**
 * One of the `QP_BORDER_` modes: what a read finds outside an array.
 */
typedef int32_t qp_border;

/**
 * One of the `QP_BLUR_` constants: how a blur is computed.
 */
typedef int32_t qp_blur_method;

/**
 * One of the `QP_ALPHA_` constants: what the last of two or four channels means for the others.
 */
typedef int32_t qp_alpha;

/**
 * The settings of `qp_blur`.
 */
typedef struct qp_blur_options {
  /**
   * Set by `qp_blur_options_init`.
   */
  size_t size;
  /**
   * The factor of `QP_BLUR_DOWNSAMPLE`. With any other method it is 0.
   */
  size_t downsample;
  /**
   * The standard deviation along the rows, in elements. 0 leaves that axis as it is.
   */
  double sigma_across;
  /**
   * The standard deviation down the columns.
   */
  double sigma_down;
  /**
   * How far the weights go, or `QP_RADIUS_DEFAULT`. Only with fixed taps may it be fractional.
   */
  double radius;
  /**
   * `QP_BORDER_CLAMP` by default.
   */
  qp_border border;
  /**
   * The value of a constant border, which is taken to be linear and premultiplied already.
   */
  float border_value;
  /**
   * `QP_BLUR_EXACT` by default.
   */
  qp_blur_method method;
  /**
   * Decodes the colours from sRGB before the blur, and encodes them after it.
   */
  int linear_light;
  /**
   * The input's alpha. With any, the blur is premultiplied, so a transparent colour never shows.
   */
  qp_alpha alpha_input;
  /**
   * The output's alpha. Both are `QP_ALPHA_NONE`, as by default, or neither is.
   */
  qp_alpha alpha_output;
} qp_blur_options;

/**
 * One of the `QP_SOBEL_` constants: what `qp_sobel` writes.
 */
typedef int32_t qp_sobel_output;

/**
 * The settings of `qp_sobel`.
 */
typedef struct qp_sobel_options {
  /**
   * Set by `qp_sobel_options_init`.
   */
  size_t size;
  /**
   * `QP_SOBEL_MAGNITUDE` by default.
   */
  qp_sobel_output output;
  /**
   * `QP_BORDER_CLAMP` by default.
   */
  qp_border border;
  /**
   * The value of a constant border.
   */
  float border_value;
  /**
   * Takes the gradient of the luma of three colours. It fills the output's one or three colours.
   */
  int gray;
  /**
   * Takes the last of two or four channels as alpha, and passes it through unchanged.
   */
  int keep_alpha;
  /**
   * Leave it 0.
   */
  int reserved;
} qp_sobel_options;

/**
 * The settings of `qp_correlate` and `qp_correlate_separable`.
 */
typedef struct qp_correlate_options {
  /**
   * Set by `qp_correlate_options_init`.
   */
  size_t size;
  /**
   * `QP_BORDER_CLAMP` by default.
   */
  qp_border border;
  /**
   * The value of a constant border.
   */
  float border_value;
} qp_correlate_options;

/**
 * The settings of `qp_matmul`.
 */
typedef struct qp_matmul_options {
  /**
   * Set by `qp_matmul_options_init`.
   */
  size_t size;
  /**
   * The factor of the product; 1 by default.
   */
  float alpha;
  /**
   * The factor of what `dst` held before. With 0, the default, that is not read.
   */
  float beta;
  /**
   * Uses the transpose of `a`.
   */
  int transpose_a;
  /**
   * Uses the transpose of `b`.
   */
  int transpose_b;
  /**
   * Uses one level of Strassen's method, which wins on very large matrices but is less accurate.
   */
  int strassen;
  /**
   * Leave it 0.
   */
  int reserved;
} qp_matmul_options;

/**
 * One of the `QP_INTERPOLATION_` constants: how `qp_resize` finds a value.
 */
typedef int32_t qp_interpolation;

/**
 * What a name in an expression stands for: an array, as `{"x", x, 0, {0}}`, or a scalar that is the
 * same for every element, as `{"k", NULL, 1, {2.5f}}`. This struct is final: no release will add to it.
 */
typedef struct qp_operand {
  /**
   * The name.
   */
  const char *name;
  /**
   * The array; or NULL for a scalar.
   */
  const qp_array *array;
  /**
   * A scalar's channels, 1 to 4; or 0 for an array.
   */
  size_t count;
  /**
   * A scalar's numbers.
   */
  float numbers[4];
} qp_operand;

/**
 * One of the `QP_ALONG_` constants: the *lines* that an op works along, each by itself.
 */
typedef int32_t qp_along;

/**
 * One of the `QP_SCAN_` constants: whether an element counts in its own running sum.
 */
typedef int32_t qp_scan_kind;

/**
 * One of the `QP_FILTER_` constants: which elements, or levels, a position between them stands for.
 */
typedef int32_t qp_filter;

/**
 * How an input is read between its elements, as `name_sample(vec2)` or `name_sample(vec2, float lod)`.
 * Element `i` has its centre at `i + 0.5`.
 */
typedef struct qp_sampler {
  /**
   * Set by `qp_sampler_init`.
   */
  size_t size;
  /**
   * The filter between elements.
   */
  qp_filter filter;
  /**
   * The filter between mipmap levels; `QP_FILTER_NEAREST` by default.
   */
  qp_filter mip_filter;
  /**
   * Coordinates run from 0 to 1 across the array, and do not count elements.
   */
  int normalized;
  /**
   * Decodes sRGB to linear light before filtering.
   */
  int srgb;
  /**
   * Lets the texture unit filter where it can, with weights of about eight bits.
   */
  int hardware;
  /**
   * Is added to every level of detail.
   */
  float lod_bias;
  /**
   * The least and the greatest level of detail, after its bias. By default 0, and no limit.
   */
  float lod_clamp[2];
} qp_sampler;

/**
 * One of the `QP_ACCESS_` constants: the elements of an input that one output element may read.
 */
typedef int32_t qp_access;

/**
 * The declaration of a kernel's input.
 */
typedef struct qp_input {
  /**
   * Set by `qp_input_init`.
   */
  size_t size;
  /**
   * 1 by default, which is read as a `float`. 2 to 4 are read as a `vec2` to `vec4`.
   */
  size_t channels;
  /**
   * The radius of `QP_ACCESS_WINDOW`. With any other access it is 0.
   */
  size_t radius;
  /**
   * A sampler, for an input that is a window or is read anywhere; or NULL.
   */
  const qp_sampler *sampler;
  /**
   * Its footprint.
   */
  qp_access access;
  /**
   * What lies to the left and right; `QP_BORDER_CLAMP` by default.
   */
  qp_border border_across;
  /**
   * What lies above and below; `QP_BORDER_CLAMP` by default.
   */
  qp_border border_down;
  /**
   * The value of a constant border.
   */
  float border_value;
} qp_input;

/**
 * The description of a raw kernel: a compute shader with its own `main`.
 */
typedef struct qp_raw_compute {
  /**
   * Set by `qp_raw_compute_init`.
   */
  size_t size;
  /**
   * The invocations of one workgroup, along x, y and z.
   */
  size_t workgroup[3];
  /**
   * The output's channels; 1 by default.
   */
  size_t channels;
  /**
   * The source of an ordinary kernel that runs where the shader cannot; or NULL.
   */
  const char *fallback;
} qp_raw_compute;

/**
 * A GPU or software renderer on which a context can be opened.
 */
typedef struct qp_device {
  /**
   * The driver's name for it.
   */
  const char *name;
  /**
   * How it is reached: "EGL device", "GLX" and so on.
   */
  const char *interface_name;
  /**
   * Its place in the list, for the `device` of `qp_context_options`.
   */
  int index;
  /**
   * Whether it runs on the CPU.
   */
  int software;
} qp_device;

/**
 * One op, run on a small array and compared with `double` arithmetic on the CPU.
 */
typedef struct qp_check {
  /**
   * The op, such as "blur".
   */
  const char *name;
  /**
   * Why it did not run; or NULL, if it did.
   */
  const char *error;
  /**
   * The largest relative error; NaN if it did not run.
   */
  double max_error;
  /**
   * The largest error that passes.
   */
  double tolerance;
  /**
   * The path that it took.
   */
  qp_path path;
  /**
   * Whether it ran, and kept to the tolerance.
   */
  int passed;
} qp_check;

/**
 * What becomes of a value that GL does not promise to keep: NaN, an infinity, a denormal or -0.
 */
typedef struct qp_special_value {
  /**
   * The value uploaded.
   */
  float value;
  /**
   * What a read gives.
   */
  float after_transfer;
  /**
   * What a kernel that multiplies it by 1 gives.
   */
  float after_arithmetic;
  /**
   * The path that the kernel took.
   */
  qp_path path;
} qp_special_value;

/**
 * What the doctor found. Each list ends with NULL, and any thread may read it all.
 *
 * The library owns it and all that it points to, and a later release may add fields at the end of
 * any of those structs.
 */
typedef struct qp_report {
  /**
   * The devices that can be opened, the best first.
   */
  const qp_device *const *devices;
  /**
   * The context that was tested; or NULL, if none opened.
   */
  const qp_info *info;
  /**
   * Why none opened; or NULL, if one did.
   */
  const char *error;
  /**
   * Each op on the path that work would take, and then on the other if that was tested too.
   */
  const qp_check *const *checks;
  /**
   * The special values, on the same paths.
   */
  const qp_special_value *const *special_values;
  /**
   * What to install or change.
   */
  const char *const *advice;
  /**
   * The status of opening the context.
   */
  qp_status status;
  /**
   * Whether a context opened, and every op gave the right result on it.
   */
  int passed;
} qp_report;

/**
 * The call did its work.
 */
#define QP_OK 0

/**
 * A null pointer, or a size, name, type or value that the call cannot accept.
 */
#define QP_ERROR_INVALID_ARGUMENT 1

/**
 * A size past one of the documented limits.
 */
#define QP_ERROR_LIMIT_EXCEEDED 2

/**
 * There is no OpenGL library, driver or such device; or no current context to adopt.
 */
#define QP_ERROR_NO_DRIVER 3

/**
 * The driver, the profile or this release of the library lacks what was asked for.
 */
#define QP_ERROR_UNSUPPORTED 4

/**
 * The GPU, the memory budget or the host ran out of memory. The context still works.
 */
#define QP_ERROR_OUT_OF_MEMORY 5

/**
 * A kernel or an expression did not compile.
 */
#define QP_ERROR_COMPILE 6

/**
 * A kernel was caught misbehaving.
 */
#define QP_ERROR_KERNEL_FAULT 7

/**
 * The context was lost or released, and its arrays with it.
 */
#define QP_ERROR_CONTEXT_LOST 8

/**
 * The driver failed in some other way.
 */
#define QP_ERROR_DRIVER 9

/**
 * A handle was used on another thread than the one that made it.
 */
#define QP_ERROR_WRONG_THREAD 10

/**
 * A fault in quadpass itself. Please report it, with the message.
 */
#define QP_ERROR_INTERNAL 11

/**
 * `aaa|abcd`: the edge value repeats.
 */
#define QP_BORDER_CLAMP 100

/**
 * `cba|abcd`: reflected about the edge.
 */
#define QP_BORDER_REFLECT 101

/**
 * `dcb|abcd`: reflected about the edge element's centre.
 */
#define QP_BORDER_MIRROR 102

/**
 * `bcd|abcd`: the array repeats.
 */
#define QP_BORDER_WRAP 103

/**
 * `kkk|abcd`: the `border_value` that is given beside the mode, in every channel.
 */
#define QP_BORDER_CONSTANT 104

/**
 * Each row is a line. A reduction of M x N gives M x 1.
 */
#define QP_ALONG_ROWS 200

/**
 * Each column is a line. A reduction of M x N gives 1 x N.
 */
#define QP_ALONG_COLUMNS 201

/**
 * All the elements are one line, row after row. A reduction gives 1 x 1.
 */
#define QP_ALONG_ALL 202

/**
 * The nearest one.
 */
#define QP_FILTER_NEAREST 300

/**
 * The two around it on each axis, weighted by nearness.
 */
#define QP_FILTER_LINEAR 301

/**
 * In a float texture.
 */
#define QP_STORAGE_FLOAT32 500

/**
 * Exactly, in the four bytes of an RGBA8 texel, since the driver cannot render to floats.
 */
#define QP_STORAGE_RGBA8 501

/**
 * The one that should be faster.
 */
#define QP_PATH_AUTO 400

/**
 * A fragment shader over a quad that fills the viewport.
 */
#define QP_PATH_FRAGMENT 401

/**
 * Compute shaders, which need GL 4.3 or ES 3.1.
 */
#define QP_PATH_COMPUTE 402

/**
 * `float`.
 */
#define QP_SAMPLE_F32 600

/**
 * `uint8_t`, which stands for 0 to 1. A read clamps to that range and rounds.
 */
#define QP_SAMPLE_U8 601

/**
 * `uint16_t`, which stands for 0 to 1. A read clamps to that range and rounds.
 */
#define QP_SAMPLE_U16 602

/**
 * Every weight within the radius, as SciPy's `gaussian_filter`.
 */
#define QP_BLUR_EXACT 700

/**
 * Seventeen interpolated taps, spread over the radius whatever that is.
 */
#define QP_BLUR_FIXED_TAPS 701

/**
 * Shrinks by a factor, blurs with the sigma that remains, and enlarges bilinearly.
 */
#define QP_BLUR_DOWNSAMPLE 702

/**
 * Nothing: the channels are independent.
 */
#define QP_ALPHA_NONE 800

/**
 * It is alpha, and the colours are stored as they are, as in PNG.
 */
#define QP_ALPHA_STRAIGHT 801

/**
 * It is alpha, and the colours have been multiplied by it.
 */
#define QP_ALPHA_PREMULTIPLIED 802

/**
 * `sqrt(dx^2 + dy^2)`.
 */
#define QP_SOBEL_MAGNITUDE 900

/**
 * Positive where values rise to the right.
 */
#define QP_SOBEL_DX 901

/**
 * Positive where values rise from one row to the next.
 */
#define QP_SOBEL_DY 902

/**
 * `atan2(dy, dx)` in radians, and 0 where both are 0.
 */
#define QP_SOBEL_DIRECTION 903

/**
 * The element that the new one's centre falls in.
 */
#define QP_INTERPOLATION_NEAREST 1000

/**
 * Between the two nearest centres on each axis.
 */
#define QP_INTERPOLATION_LINEAR 1001

/**
 * The average over the new element's area, which does not alias when shrinking.
 */
#define QP_INTERPOLATION_AREA 1002

/**
 * It does: `1 2 3` gives `1 3 6`.
 */
#define QP_SCAN_INCLUSIVE 1100

/**
 * It does not: `1 2 3` gives `0 1 3`.
 */
#define QP_SCAN_EXCLUSIVE 1101

/**
 * Only the one at `p`, as `name(0, 0)`. The input has the output's shape.
 */
#define QP_ACCESS_POINT 1200

/**
 * Any `name(dx, dy)` with both offsets within the radius. The input has the output's shape.
 */
#define QP_ACCESS_WINDOW 1201

/**
 * Any, also as `name_at(ivec2)`. The input has any shape.
 */
#define QP_ACCESS_ANYWHERE 1202

/**
 * As a point, but the input may have one row, one column or one element, which repeats.
 */
#define QP_ACCESS_BROADCAST 1203

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * The message of the last call that failed on this thread, or "" if none has. It starts with that
 * function's name, and is valid until another call on this thread fails.
 */
const char *qp_last_error(void);

/**
 * The library's release, such as "0.2.0".
 */
const char *qp_version(void);

/**
 * Opens a headless context of quadpass's own. `options` may be NULL.
 *
 * It makes itself current for each call. If an application's context was current, that one is current
 * again afterwards. If none was, this one stays current, until a scope of it ends.
 */
qp_status qp_context_new(const qp_context_options *options,
                         qp_context **out);

/**
 * Works in the application's GL context, which is current. `options` may be NULL. `loader` is used
 * only during this call.
 *
 * That context must be current in every call that is given this handle, or an array or a kernel of it,
 * except in the frees. A call fails if no context is current, or one of quadpass's own; but it cannot
 * notice another of the application's.
 *
 * Each call leaves the GL state as it found it. Leave quadpass's GL objects alone, and call
 * `qp_context_release` at the end, unless the GL context is about to be destroyed.
 */
qp_status qp_context_adopt(const qp_context_options *options,
                           qp_loader loader,
                           qp_context **out);

/**
 * Chooses the kind of shader for all later work.
 */
qp_status qp_context_set_path(qp_context *context, qp_path path);

/**
 * Waits until the GPU has done all the work queued so far. A read waits by itself.
 */
qp_status qp_context_finish(qp_context *context);

/**
 * Gives the driver back the memory of freed arrays, which is otherwise kept for reuse.
 */
qp_status qp_context_trim(qp_context *context);

/**
 * Deletes every GL object that quadpass made in the context, those of live arrays and kernels too. All
 * later work gives `QP_ERROR_CONTEXT_LOST`. The handles must still be freed.
 *
 * It does so even in a scope that has failed, which must still be ended. An adopted context must be
 * current, or it keeps the objects until it is destroyed.
 */
qp_status qp_context_release(qp_context *context);

/**
 * Frees the handle. The context's arrays and kernels go on working, and a context of quadpass's own
 * closes with the last of them.
 *
 * End an adopted context's scopes first: a free makes no GL call, so it cannot restore the GL state.
 */
void qp_context_free(qp_context *context);

/**
 * Points `*info` at the context's facts, which last until its handle is freed.
 */
qp_status qp_context_info(const qp_context *context, const qp_info **info);

/**
 * Gives the path that work takes now. It is never `QP_PATH_AUTO`.
 */
qp_status qp_context_path(const qp_context *context, qp_path *path);

/**
 * Fills `stats`. `size` is `sizeof *stats`.
 */
qp_status qp_context_stats(const qp_context *context, qp_stats *stats, size_t size);

/**
 * Fills `options` with the defaults. `size` is `sizeof *options`.
 */
qp_status qp_context_options_init(qp_context_options *options, size_t size);

/**
 * The name of each profile in turn, the strongest first; NULL for an `index` past the last.
 */
const char *qp_profile_name(size_t index);

/**
 * Begins a scope, which lasts until `qp_end`. Call that whatever this returns. Scopes may nest.
 *
 * Once a call on this thread has failed, this one included, all later calls do nothing and return the
 * same status, until the outermost scope ends. So it is enough to check `qp_end`. The frees, the `_init`
 * functions and `qp_context_release` still do their work.
 *
 * If `context` is NULL, the scope has failed from the start. If this thread's last attempt to open or
 * adopt a context failed, the scope has that status and cause.
 *
 * On an adopted context the application's GL state is set aside once, and not by each call. Make no GL
 * call of your own inside. A context of quadpass's own stays current throughout, so a call on an adopted
 * one fails inside its scope.
 */
qp_status qp_begin(qp_context *context);

/**
 * Ends the scope that this thread began last, and restores the application's GL state. `context` is what
 * `qp_begin` was given. Returns the first failure since the outermost `qp_begin`, whose message
 * `qp_last_error` still has.
 */
qp_status qp_end(qp_context *context);

/**
 * Makes an array of zeros.
 */
qp_status qp_array_zeros(qp_context *context,
                         size_t rows,
                         size_t cols,
                         size_t channels,
                         qp_array **out);

/**
 * Gives an array's sizes. Any of the three pointers may be NULL.
 */
qp_status qp_array_shape(const qp_array *array,
                         size_t *rows,
                         size_t *cols,
                         size_t *channels);

/**
 * Frees the handle. A kernel that the array is bound to keeps it until that input is bound again.
 */
void qp_array_free(qp_array *array);

/**
 * Makes an array from your memory, which has it row by row, with each element's channels side by side.
 *
 * `bytes` is the size of the memory at `data`, and `row_bytes` the distance from the start of one row to
 * the start of the next. What lies between the rows is not touched. If `row_bytes` is 0 there is nothing
 * between them, and `bytes` must be exactly their size.
 */
qp_status qp_array_upload(qp_context *context,
                          size_t rows,
                          size_t cols,
                          size_t channels,
                          qp_sample_type sample_type,
                          const void *data,
                          size_t bytes,
                          size_t row_bytes,
                          qp_array **out);

/**
 * Overwrites a region of an array, or all of it if `region` is NULL. Your memory holds just that
 * region, and is described as for `qp_array_upload`.
 */
qp_status qp_array_write(qp_array *array,
                         const qp_region *region,
                         qp_sample_type sample_type,
                         const void *data,
                         size_t bytes,
                         size_t row_bytes);

/**
 * Waits for the GPU and reads a region of an array, or all of it if `region` is NULL. Your memory takes
 * just that region, and is described as for `qp_array_upload`.
 */
qp_status qp_array_read(const qp_array *array,
                        const qp_region *region,
                        qp_sample_type sample_type,
                        void *data,
                        size_t bytes,
                        size_t row_bytes);

/**
 * Makes an array of one channel from `count` numbers, row by row. `count` is `rows * cols`.
 */
qp_status qp_int_array_upload(qp_context *context,
                              size_t rows,
                              size_t cols,
                              const size_t *numbers,
                              size_t count,
                              qp_int_array **out);

/**
 * Makes an array of the numbers in `src`, which must all be whole and from 0 to 2^24. It waits for the
 * GPU, to check them.
 */
qp_status qp_int_array_from_floats(const qp_array *src,
                                   qp_int_array **out);

/**
 * Makes an array of floats from the numbers, for a kernel or an op to read. None may be past 2^24.
 */
qp_status qp_int_array_to_floats(const qp_int_array *src, qp_array **out);

/**
 * Waits for the GPU and reads the numbers, row by row, with each element's channels side by side.
 * `count` is `rows * cols * channels`.
 */
qp_status qp_int_array_read(const qp_int_array *array, size_t *numbers, size_t count);

/**
 * Gives an array's sizes. Any of the three pointers may be NULL.
 */
qp_status qp_int_array_shape(const qp_int_array *array,
                             size_t *rows,
                             size_t *cols,
                             size_t *channels);

/**
 * Frees the handle.
 */
void qp_int_array_free(qp_int_array *array);

/**
 * Overwrites an array of an adopted context with level 0 of a texture of the same size, on the GPU.
 * `target` is `GL_TEXTURE_2D` or `GL_TEXTURE_RECTANGLE`.
 *
 * An element takes the first channels of a texel. Row 0 is the row at `t = 0`: nothing is flipped.
 */
qp_status qp_import(qp_array *dst, unsigned int target, unsigned int texture);

/**
 * Draws an array into a texture, as `qp_import` takes one out. Colours that the array lacks become 0,
 * and alpha 1. The application's next GL command sees the result.
 */
qp_status qp_export(const qp_array *src,
                    unsigned int target,
                    unsigned int texture);

/**
 * Fills `options` for an exact blur with this sigma on both axes. `size` is `sizeof *options`.
 */
qp_status qp_blur_options_init(qp_blur_options *options, size_t size, double sigma);

/**
 * Writes a Gaussian blur of `src`.
 */
qp_status qp_blur(const qp_array *src,
                  qp_array *dst,
                  const qp_blur_options *options);

/**
 * Fills `options` with the defaults. `size` is `sizeof *options`.
 */
qp_status qp_sobel_options_init(qp_sobel_options *options, size_t size);

/**
 * Writes the Sobel gradient of `src`, unscaled: a ramp of slope 1 gives 8. `options` may be NULL.
 */
qp_status qp_sobel(const qp_array *src,
                   qp_array *dst,
                   const qp_sobel_options *options);

/**
 * Fills `options` with the defaults. `size` is `sizeof *options`.
 */
qp_status qp_correlate_options_init(qp_correlate_options *options, size_t size);

/**
 * Correlates each channel with `rows * cols` weights, given row by row. They are not flipped, and the
 * one at row `rows / 2` and column `cols / 2` lies on the element being computed. `options` may be NULL.
 */
qp_status qp_correlate(const qp_array *src,
                       qp_array *dst,
                       const float *weights,
                       size_t rows,
                       size_t cols,
                       const qp_correlate_options *options);

/**
 * As `qp_correlate` with the weights `down[row] * across[col]`, in two cheaper passes.
 */
qp_status qp_correlate_separable(const qp_array *src,
                                 qp_array *dst,
                                 const float *across,
                                 size_t across_count,
                                 const float *down,
                                 size_t down_count,
                                 const qp_correlate_options *options);

/**
 * Fills `options` for the plain product. `size` is `sizeof *options`.
 */
qp_status qp_matmul_options_init(qp_matmul_options *options, size_t size);

/**
 * Sets `dst` to `alpha * a * b + beta * dst`. Each has one channel. `options` may be NULL.
 */
qp_status qp_matmul(const qp_array *a,
                    const qp_array *b,
                    qp_array *dst,
                    const qp_matmul_options *options);

/**
 * Writes `src` at the size of `dst`, with the centres of the elements aligned.
 */
qp_status qp_resize(const qp_array *src, qp_array *dst, qp_interpolation interpolation);

/**
 * Writes `src` with its rows as columns.
 */
qp_status qp_transpose(const qp_array *src, qp_array *dst);

/**
 * Writes the elements of `src`, in row order, in the shape of `dst`, which has as many.
 */
qp_status qp_reshape(const qp_array *src, qp_array *dst);

/**
 * Sets every element of `dst` to `value`, whose `count` is 1 or the number of channels.
 */
qp_status qp_fill(qp_array *dst, const float *value, size_t count);

/**
 * Writes a region of `src`, whose shape `dst` has. If `region` is NULL, that is all of `src`.
 */
qp_status qp_crop(const qp_array *src, qp_array *dst, const qp_region *region);

/**
 * Overwrites a region of `dst` with `src`, which has the region's shape. If `region` is NULL, that is
 * all of `dst`.
 */
qp_status qp_paste(const qp_array *src,
                   qp_array *dst,
                   const qp_region *region);

/**
 * Computes `expression` for each element of `dst`, in one pass. It is GLSL arithmetic on `count` named
 * operands, such as "sqrt(x*x + y*y) * k". An array of one row, one column or one element is broadcast.
 *
 * The same text compiles only once, so give a number that changes as an operand.
 */
qp_status qp_evaluate(const char *expression,
                      const qp_operand *operands,
                      size_t count,
                      qp_array *dst);

/**
 * Waits for the GPU and gives the sum of each channel. `count` is the number of channels.
 */
qp_status qp_sum(const qp_array *src, float *values, size_t count);

/**
 * As `qp_sum`, for the mean.
 */
qp_status qp_mean(const qp_array *src, float *values, size_t count);

/**
 * As `qp_sum`, for the least value; or NaN, if the channel has one.
 */
qp_status qp_min(const qp_array *src, float *values, size_t count);

/**
 * As `qp_sum`, for the greatest value; or NaN, if the channel has one.
 */
qp_status qp_max(const qp_array *src, float *values, size_t count);

/**
 * Writes the sum of each line, channel by channel. `dst` is one column, one row or one element.
 */
qp_status qp_sum_along(const qp_array *src, qp_array *dst, qp_along along);

/**
 * As `qp_sum_along`, for the mean.
 */
qp_status qp_mean_along(const qp_array *src, qp_array *dst, qp_along along);

/**
 * As `qp_sum_along`, for the least value; or NaN, if the line has one.
 */
qp_status qp_min_along(const qp_array *src, qp_array *dst, qp_along along);

/**
 * As `qp_sum_along`, for the greatest value; or NaN, if the line has one.
 */
qp_status qp_max_along(const qp_array *src, qp_array *dst, qp_along along);

/**
 * As `qp_sum_along`, for the products of `a` and `b`, which have one shape.
 */
qp_status qp_dot(const qp_array *a,
                 const qp_array *b,
                 qp_array *dst,
                 qp_along along);

/**
 * Makes an array with the place of the least value in each line, channel by channel. The first wins a
 * tie, and a NaN wins over all.
 */
qp_status qp_argmin(const qp_array *src,
                    qp_along along,
                    qp_int_array **out);

/**
 * As `qp_argmin`, for the greatest value.
 */
qp_status qp_argmax(const qp_array *src, qp_along along, qp_int_array **out);

/**
 * Writes the running sums along each line, in the shape of `src`.
 */
qp_status qp_scan(const qp_array *src, qp_array *dst, qp_along along, qp_scan_kind kind);

/**
 * Writes each line in ascending order, channel by channel, in the shape of `src`. NaN comes last.
 */
qp_status qp_sort(const qp_array *src, qp_array *dst, qp_along along);

/**
 * Makes an array that tells where in its line each element of `qp_sort`'s result came from. Equal values
 * keep their order.
 */
qp_status qp_argsort(const qp_array *src,
                     qp_along along,
                     qp_int_array **out);

/**
 * Writes the element of `src` that each index names, in the shape of `indices`. An index is a place in
 * a line, as `qp_argsort` gives it. Indices of one channel take whole elements.
 */
qp_status qp_take(const qp_array *src,
                  const qp_int_array *indices,
                  qp_array *dst,
                  qp_along along);

/**
 * Makes one row of the elements of `src` where `mask`, which has one channel, is not 0. It waits for the
 * GPU.
 *
 * No array is empty, so if nothing is kept the call succeeds and `*out` is NULL. Check for that before you
 * use the result, in a scope too.
 */
qp_status qp_compact(const qp_array *src,
                     const qp_array *mask,
                     qp_array **out);

/**
 * As `qp_compact`, for the indices of those elements, counted over all in row order.
 */
qp_status qp_nonzero(const qp_array *mask, qp_int_array **out);

/**
 * Makes one row with how many values fall in each of `bins` equal parts of `low` to `high`, channel by
 * channel. The last bin holds `high` too. NaN and values outside are not counted.
 */
qp_status qp_histogram(const qp_array *src,
                       size_t bins,
                       float low,
                       float high,
                       qp_int_array **out);

/**
 * Adds each of `values` to the element of `dst` that its index names, counting over all in row order.
 * Values with the same index add up. It needs memory for one more array the size of `dst`, which after a
 * failure is as it was.
 */
qp_status qp_scatter_add(const qp_int_array *indices,
                         const qp_array *values,
                         qp_array *dst);

/**
 * As `qp_scatter_add`, at `positions` of two channels, x and y. Element `i` has its centre at `i + 0.5`.
 * A share that falls outside goes where `border` would have read it from, and past a constant one is lost.
 */
qp_status qp_deposit(const qp_array *positions,
                     const qp_array *values,
                     qp_array *dst,
                     qp_filter filter,
                     qp_border border);

/**
 * Writes the discrete Fourier transform of each line, of any length, with NumPy's signs. An element's
 * two channels are its real and its imaginary part.
 */
qp_status qp_fft(const qp_array *src,
                 qp_array *dst,
                 qp_along along);

/**
 * Undoes `qp_fft`. It is this one that divides by the length of a line.
 */
qp_status qp_ifft(const qp_array *src, qp_array *dst, qp_along along);

/**
 * Writes the 2-D transform: `qp_fft` along the rows, and then along the columns.
 */
qp_status qp_fft2(const qp_array *src, qp_array *dst);

/**
 * Undoes `qp_fft2`.
 */
qp_status qp_ifft2(const qp_array *src, qp_array *dst);

/**
 * Frees the handle, and lets go of the arrays that are bound to it.
 */
void qp_kernel_free(qp_kernel *kernel);

/**
 * Fills `sampler` with this filter and the defaults. `size` is `sizeof *sampler`.
 */
qp_status qp_sampler_init(qp_sampler *sampler, size_t size, qp_filter filter);

/**
 * Fills `input` with this access, one channel and a clamped border. `size` is `sizeof *input`.
 */
qp_status qp_input_init(qp_input *input, size_t size, qp_access access);

/**
 * Fills `raw` with workgroups of `x * y * z` invocations, one channel and no fallback. `size` is
 * `sizeof *raw`.
 */
qp_status qp_raw_compute_init(qp_raw_compute *raw,
                              size_t size,
                              size_t x,
                              size_t y,
                              size_t z);

/**
 * Starts a kernel from its GLSL, which docs/kernels.md describes. Messages call it `name`.
 */
qp_status qp_kernel_builder_new(const char *name,
                                const char *source,
                                qp_kernel_builder **out);

/**
 * Starts a kernel from an expression, as `qp_evaluate` takes one, so that it can be stepped or chained.
 * Declare each of its arrays as a point or a broadcast input, and each scalar as a uniform of floats.
 */
qp_status qp_kernel_builder_expression(const char *expression,
                                       qp_kernel_builder **out);

/**
 * Declares an input, in place of any `#pragma` of the source for the same name.
 */
qp_status qp_kernel_builder_input(qp_kernel_builder *builder,
                                  const char *name,
                                  const qp_input *input);

/**
 * Declares a uniform, whose type is spelled as in GLSL: `float`, `vec2` to `vec4`, `int`, `ivec2` to
 * `ivec4`, `bool`, or `mat2` to `mat4`; or an array, such as `vec4[9]`. The source need not declare it.
 */
qp_status qp_kernel_builder_uniform(qp_kernel_builder *builder,
                                    const char *name,
                                    const char *type_name);

/**
 * Defines a macro before the source's first line. `value` is one line of GLSL; or NULL, for 1.
 */
qp_status qp_kernel_builder_define(qp_kernel_builder *builder,
                                   const char *name,
                                   const char *value);

/**
 * Gives the text that an `#include` of `path` stands for, since the library reads no file. Includes are
 * looked for beside the including file: in a kernel called `fx/glow.glsl`, `"noise.glsl"` is the path
 * `fx/noise.glsl`.
 */
qp_status qp_kernel_builder_include(qp_kernel_builder *builder,
                                    const char *path,
                                    const char *text);

/**
 * Makes the source a compute shader with its own `main`.
 */
qp_status qp_kernel_builder_raw(qp_kernel_builder *builder, const qp_raw_compute *raw);

/**
 * Makes a run fail with `QP_ERROR_KERNEL_FAULT` for a read outside a window, which otherwise gives NaN,
 * and on every driver for loops that llvmpipe would cut short. It is slow, and meant for tests.
 */
qp_status qp_kernel_builder_checking(qp_kernel_builder *builder,
                                     int on);

/**
 * Checks the declarations, and compiles the kernel for a context.
 */
qp_status qp_kernel_builder_build(const qp_kernel_builder *builder,
                                  qp_context *context,
                                  qp_kernel **out);

/**
 * Frees the handle. The kernels that it built go on working.
 */
void qp_kernel_builder_free(qp_kernel_builder *builder);

/**
 * Builds the levels on the GPU. Each is the area average of the one before, at half the size. With
 * `srgb` they are averaged in linear light, for a sampler that decodes sRGB.
 */
qp_status qp_mipmaps_new(const qp_array *src, int srgb, qp_mipmaps **out);

/**
 * Gives the number of levels, the array itself included.
 */
qp_status qp_mipmaps_levels(const qp_mipmaps *mipmaps, size_t *levels);

/**
 * Frees the handle. A kernel that it is bound to keeps the levels until that input is bound again.
 */
void qp_mipmaps_free(qp_mipmaps *mipmaps);

/**
 * Gives an input its array. Each run reads what the array holds at that time.
 */
qp_status qp_bind(qp_kernel *kernel, const char *name, const qp_array *array);

/**
 * Gives an input an array with its levels. The run fails unless the input has a sampler and is read
 * anywhere.
 */
qp_status qp_bind_mipmaps(qp_kernel *kernel, const char *name, const qp_mipmaps *mipmaps);

/**
 * Sets a `float` uniform.
 */
qp_status qp_set_float(qp_kernel *kernel, const char *name, float value);

/**
 * Sets an `int` uniform, or a `bool`.
 */
qp_status qp_set_int(qp_kernel *kernel, const char *name, int32_t value);

/**
 * Sets all of a vector, a matrix or an array of floats. `count` counts numbers, so it is 6 for a
 * `vec2[3]`. A matrix goes column by column, as in OpenGL.
 */
qp_status qp_set_floats(qp_kernel *kernel, const char *name, const float *values, size_t count);

/**
 * As `qp_set_floats`, for integers or bools.
 */
qp_status qp_set_ints(qp_kernel *kernel, const char *name, const int32_t *values, size_t count);

/**
 * Sets the `step_index` that later runs see. It is 0 at first, and no run changes it: each call of
 * `qp_run_steps` counts up from it anew.
 */
qp_status qp_set_step_index(qp_kernel *kernel, uint64_t index);

/**
 * Has later runs of a raw kernel launch this many workgroups along each axis. Three zeros bring back
 * the default, which is just enough for an invocation to each element. The run checks the counts.
 */
qp_status qp_set_workgroups(qp_kernel *kernel,
                            size_t x,
                            size_t y,
                            size_t z);

/**
 * Runs a kernel of one output, once for each element of `dst`. Every input must have been bound and
 * every uniform set that has no default.
 *
 * It gives `QP_ERROR_KERNEL_FAULT` if the driver cut a loop short. Only llvmpipe does that, and only there
 * does a run of a kernel with loops wait for its result.
 */
qp_status qp_run(qp_kernel *kernel,
                 qp_array *dst);

/**
 * As `qp_run`, into `count` arrays of one shape, in the order of the kernel's `out` parameters.
 */
qp_status qp_run_all(qp_kernel *kernel, qp_array *const *outputs, size_t count);

/**
 * As `qp_run_all`, but takes `steps` steps and writes the outputs of the last. After each, the outputs
 * replace the inputs that were declared first, in order, and `step_index` goes up by one. Those inputs
 * are the *fields*. Where it pays, one pass takes many steps.
 *
 * An output may be the array that is bound to its own field, so that each call goes on from the last.
 * That needs memory for one more array of its size, and after a failure it is as it was. Every other
 * array that is bound stays as it is.
 */
qp_status qp_run_steps(qp_kernel *kernel,
                       uint64_t steps,
                       qp_array *const *outputs,
                       size_t count);

/**
 * Starts a chain of no kernels.
 */
qp_status qp_chain_new(qp_context *context, qp_chain **out);

/**
 * Adds a kernel, and gives `count` names to its outputs. What is bound to it and set on it does not
 * come along, and its handle may be freed.
 */
qp_status qp_chain_then(qp_chain *chain,
                        const qp_kernel *kernel,
                        const char *const *outputs,
                        size_t count);

/**
 * Checks the chain, and makes the kernel whose outputs are the latest of `count` names.
 *
 * Its inputs are those that found no output to read, and uniforms of one name have one value. In
 * `qp_run_steps`, a result replaces the input of its own name; list such results first. A chain that has
 * no such result cannot take steps.
 */
qp_status qp_chain_build(const qp_chain *chain,
                         const char *const *results,
                         size_t count,
                         qp_kernel **out);

/**
 * Frees the handle. The kernels that it built go on working.
 */
void qp_chain_free(qp_chain *chain);

/**
 * Lists the devices, opens a context with `options`, which may be NULL, and tests every op on it. What
 * goes wrong there is part of the report, and no failure of this call.
 */
qp_status qp_diagnose(const qp_context_options *options,
                      qp_report **out);

/**
 * Tests every op on a context, which may be an adopted one. The report has no devices and no advice.
 */
qp_status qp_context_self_test(qp_context *context,
                               qp_report **out);

/**
 * Frees a report, and all that it points to.
 */
void qp_report_free(qp_report *report);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* QUADPASS_H */
