/**
 * General-purpose GPU computing on WebGL 1 and 2.
 *
 * ```js
 * import * as qp from "quadpass";
 *
 * const gpu = await qp.open();
 * const picture = gpu.upload(new Float32Array(480 * 640), [480, 640]);
 * const numbers = await qp.blur(picture, { sigma: 2 }).read();
 * ```
 *
 * @module
 */

export { GpuArray, IntArray } from "./array.js";
export { Context, open } from "./context.js";
export { QuadpassError, type ErrorKind } from "./error.js";
export { Kernel, evaluate, type ChainLink, type KernelArgument } from "./kernel.js";
export { Mipmaps } from "./mipmaps.js";
export * from "./ops.js";
export type { Resource } from "./resource.js";
export type * from "./types.js";
