// The built-in ops. `docs/operations.md` has their definitions and error bounds.
//
// Each one queues its work and returns a new array at once. Only `read` waits for the GPU.

import { GpuArray, IntArray, floats, ints } from "./array.js";
import * as native from "./native/quadpass.js";
import type { AlongOptions, BorderOptions, ByAxis, Filter, Shape } from "./types.js";

export interface BlurOptions extends BorderOptions {
  /** The Gaussian's standard deviation in elements, for both axes or for each. */
  sigma: number | ByAxis<number>;
  /** How far the weights reach. The default is 4 sigma. */
  radius?: number;
  /** Approximates with 17 taps, whatever the radius. */
  fixedTaps?: boolean;
  /** Approximates by blurring a copy that is this many times smaller. */
  downsample?: number;
  /** Decodes colours from sRGB first, and encodes them last. */
  linearLight?: boolean;
  /** Says that the last channel is alpha, so that a transparent element's colour never shows. */
  alpha?: "straight" | "premultiplied";
}

export interface SobelOptions extends BorderOptions {
  /** The default is the magnitude. A direction is in radians. */
  output?: "magnitude" | "dx" | "dy" | "direction";
  /** Takes the gradient of the luma, and gives it in each colour channel. */
  gray?: boolean;
  /** Copies the last channel unchanged. */
  keepAlpha?: boolean;
}

export interface MatmulOptions {
  /** Scales the product. */
  alpha?: number;
  transposeA?: boolean;
  transposeB?: boolean;
  /** Takes one level of Strassen's method, which is less exact. */
  strassen?: boolean;
}

/** The 2-D transforms always take both axes, so they refuse `along`, and any other option. */
export type Fft2Options = Record<string, never>;

/** A Gaussian blur. */
export function blur(src: GpuArray, options: BlurOptions): GpuArray {
  const result = native.blur(floats(src), options);
  return GpuArray.wrap(src.context, result);
}

/** The Sobel gradient, unscaled: a ramp of slope 1 gives 8. */
export function sobel(src: GpuArray, options?: SobelOptions): GpuArray {
  const result = native.sobel(floats(src), options);
  return GpuArray.wrap(src.context, result);
}

/** A weighted sum around each element. The weights are not flipped, and go row after row. */
export function correlate(
  src: GpuArray,
  weights: ArrayLike<number>,
  shape: Shape,
  options?: BorderOptions,
): GpuArray {
  const result = native.correlate(floats(src), weights, shape, options);
  return GpuArray.wrap(src.context, result);
}

/** As {@link correlate}, with a line of weights for each axis. */
export function correlateSeparable(
  src: GpuArray,
  options: BorderOptions & { across: ArrayLike<number>; down: ArrayLike<number> },
): GpuArray {
  const result = native.correlate_separable(floats(src), options);
  return GpuArray.wrap(src.context, result);
}

/** The same picture in another shape. The default interpolation is linear. */
export function resize(
  src: GpuArray,
  shape: Shape,
  options?: { interpolation?: "nearest" | "linear" | "area" },
): GpuArray {
  const result = native.resize(floats(src), shape, options);
  return GpuArray.wrap(src.context, result);
}

/** The product of two matrices. */
export function matmul(a: GpuArray, b: GpuArray, options?: MatmulOptions): GpuArray {
  const result = native.matmul(floats(a), floats(b), options);
  return GpuArray.wrap(a.context, result);
}

/** Overwrites `c` with `alpha * a * b + beta * c`. The default beta is 0. */
export function matmulInto(a: GpuArray, b: GpuArray, c: GpuArray, options?: MatmulOptions & { beta?: number }): void {
  native.matmul_into(floats(a), floats(b), floats(c), options);
}

/** Rows become columns. */
export function transpose(src: GpuArray): GpuArray {
  const result = native.transpose(floats(src));
  return GpuArray.wrap(src.context, result);
}

/** The same elements, in row order, in another shape. */
export function reshape(src: GpuArray, shape: Shape): GpuArray {
  const result = native.reshape(floats(src), shape);
  return GpuArray.wrap(src.context, result);
}

/** The sum of each line. */
export function sum(src: GpuArray, options?: AlongOptions): GpuArray {
  const result = native.sum_along(floats(src), options);
  return GpuArray.wrap(src.context, result);
}

/** The mean of each line. */
export function mean(src: GpuArray, options?: AlongOptions): GpuArray {
  const result = native.mean_along(floats(src), options);
  return GpuArray.wrap(src.context, result);
}

/** The least of each line, or NaN if it has one. */
export function min(src: GpuArray, options?: AlongOptions): GpuArray {
  const result = native.min_along(floats(src), options);
  return GpuArray.wrap(src.context, result);
}

/** The greatest of each line, or NaN if it has one. */
export function max(src: GpuArray, options?: AlongOptions): GpuArray {
  const result = native.max_along(floats(src), options);
  return GpuArray.wrap(src.context, result);
}

/** The sum of the products of each line of two arrays. */
export function dot(a: GpuArray, b: GpuArray, options?: AlongOptions): GpuArray {
  const result = native.dot(floats(a), floats(b), options);
  return GpuArray.wrap(a.context, result);
}

/** The place of the least in each line. The first wins a tie. */
export function argmin(src: GpuArray, options?: AlongOptions): IntArray {
  const result = native.argmin(floats(src), options);
  return IntArray.wrap(src.context, result);
}

/** The place of the greatest in each line. The first wins a tie. */
export function argmax(src: GpuArray, options?: AlongOptions): IntArray {
  const result = native.argmax(floats(src), options);
  return IntArray.wrap(src.context, result);
}

/** The running sums of each line. If `exclusive`, an element does not count in its own. */
export function scan(src: GpuArray, options?: AlongOptions & { exclusive?: boolean }): GpuArray {
  const result = native.scan(floats(src), options);
  return GpuArray.wrap(src.context, result);
}

/** Each line in ascending order, with NaN last. */
export function sort(src: GpuArray, options?: AlongOptions): GpuArray {
  const result = native.sort(floats(src), options);
  return GpuArray.wrap(src.context, result);
}

/** The place that each value of {@link sort} came from. Equal values keep their order. */
export function argsort(src: GpuArray, options?: AlongOptions): IntArray {
  const result = native.argsort(floats(src), options);
  return IntArray.wrap(src.context, result);
}

/** The element at each place in its line, in the shape of the indices. */
export function take(src: GpuArray, indices: IntArray, options?: AlongOptions): GpuArray {
  const result = native.take(floats(src), ints(indices), options);
  return GpuArray.wrap(src.context, result);
}

/** One row of the elements where the mask is not 0, if there are any. It blocks to learn how many. */
export function compact(src: GpuArray, mask: GpuArray): GpuArray | undefined {
  const result = native.compact(floats(src), floats(mask));
  return result && GpuArray.wrap(src.context, result);
}

/** The indices of the elements that {@link compact} would keep. */
export function nonzero(mask: GpuArray): IntArray | undefined {
  const result = native.nonzero(floats(mask));
  return result && IntArray.wrap(mask.context, result);
}

/** One row of counts of equal bins, of which the last is closed. Values outside are not counted. */
export function histogram(
  src: GpuArray,
  options: { bins: number; range: readonly [low: number, high: number] },
): IntArray {
  const result = native.histogram(floats(src), options);
  return IntArray.wrap(src.context, result);
}

/** A copy of `target` with each value added at its index. Repeated indices add up. */
export function scatterAdd(target: GpuArray, indices: IntArray, values: GpuArray): GpuArray {
  const result = native.scatter_add(floats(target), ints(indices), floats(values));
  return GpuArray.wrap(target.context, result);
}

/** The same at positions of two channels, x and y. The default filter shares a value among four elements. */
export function deposit(
  target: GpuArray,
  positions: GpuArray,
  values: GpuArray,
  options?: BorderOptions & { filter?: Filter },
): GpuArray {
  const result = native.deposit(floats(target), floats(positions), floats(values), options);
  return GpuArray.wrap(target.context, result);
}

/** The Fourier transform of each line. The two channels are the real and the imaginary part. */
export function fft(src: GpuArray, options?: AlongOptions): GpuArray {
  const result = native.fft(floats(src), options);
  return GpuArray.wrap(src.context, result);
}

/** The inverse of {@link fft}. */
export function ifft(src: GpuArray, options?: AlongOptions): GpuArray {
  const result = native.ifft(floats(src), options);
  return GpuArray.wrap(src.context, result);
}

/** The Fourier transform of the rows, and then of the columns. */
export function fft2(src: GpuArray, options?: Fft2Options): GpuArray {
  const result = native.fft2(floats(src), options);
  return GpuArray.wrap(src.context, result);
}

/** The inverse of {@link fft2}. */
export function ifft2(src: GpuArray, options?: Fft2Options): GpuArray {
  const result = native.ifft2(floats(src), options);
  return GpuArray.wrap(src.context, result);
}
