import { GpuArray, IntArray } from "./array.js";
import { QuadpassError } from "./error.js";
import { Kernel, joined, type ChainLink } from "./kernel.js";
import load, * as native from "./native/quadpass.js";
import { ensureHandle } from "./resource.js";
import type { ArrayData, ExpressionOptions, Info, KernelOptions, OpenOptions, SelfTest, Shape, Stats } from "./types.js";

type Canvas = HTMLCanvasElement | OffscreenCanvas;

/** The loading of the WebAssembly, which all contexts share. */
let loading: Promise<unknown> | undefined;

/** Opens a context: WebGL 2 where there is one, and otherwise WebGL 1. */
export async function open(options?: OpenOptions): Promise<Context> {
  if (!globalThis.document && !globalThis.OffscreenCanvas) {
    throw new QuadpassError("NoDriver", "there is no canvas here, and so no WebGL; quadpass needs a browser");
  }
  loading ??= load(options?.wasm === undefined ? undefined : { module_or_path: options.wasm });
  try {
    await loading;
  } catch (cause) {
    // A later call may have a better address, or a network again.
    loading = undefined;
    const cure = "serve it beside the module, or say where it is with the option wasm";
    throw new QuadpassError("NoDriver", `quadpass's WebAssembly did not load (${cause}); ${cure}`, { cause });
  }
  // A worker has no document. A page has, and older browsers have no WebGL on an OffscreenCanvas.
  const canvas = globalThis.document?.createElement("canvas") ?? new OffscreenCanvas(1, 1);
  return Context.wrap(canvas, new native.Gpu(canvas, options));
}

/** A WebGL context, with its arrays and kernels. {@link open} makes one. */
export class Context {
  readonly info: Info;

  /**
   * Resolves if the browser takes the context away, as after a GPU reset, but not on {@link close}.
   * Its arrays and kernels are then gone, and every call fails with the kind `"ContextLost"`. To
   * recover, {@link open} another and upload again.
   */
  readonly lost: Promise<void>;

  /** @internal */
  readonly canvas: Canvas;
  readonly #gpu: native.Gpu;
  #isClosed = false;

  private constructor(canvas: Canvas, gpu: native.Gpu) {
    ensureHandle(gpu, native.Gpu, "open()");
    this.canvas = canvas;
    this.#gpu = gpu;
    this.info = gpu.info();
    this.lost = new Promise((resolve) => {
      canvas.addEventListener("webglcontextlost", () => {
        if (!this.#isClosed) resolve();
      });
    });
  }

  /** @internal */
  static wrap(canvas: Canvas, gpu: native.Gpu): Context {
    return new Context(canvas, gpu);
  }

  /** Copies numbers to a new array. */
  upload(data: ArrayData, shape: Shape): GpuArray;
  /** Copies a picture to a new array of four channels, from 0 to 1. */
  upload(picture: ImageData): GpuArray;
  upload(data: ArrayData | ImageData, shape?: Shape): GpuArray {
    if (data instanceof ImageData && shape === undefined) {
      return this.upload(data.data, [data.height, data.width, 4]);
    }
    return GpuArray.wrap(this, this.#gpu.upload(data, shape));
  }

  /** A new array of zeros. */
  zeros(shape: Shape): GpuArray {
    return GpuArray.wrap(this, this.#gpu.zeros(shape));
  }

  /** Copies indices to the GPU, for `take` and `scatterAdd`. */
  uploadInts(data: Uint32Array, shape: Shape): IntArray {
    if (!(data instanceof Uint32Array)) {
      throw new QuadpassError("InvalidArgument", "indices must be a Uint32Array");
    }
    return IntArray.wrap(this, this.#gpu.upload_ints(data, shape));
  }

  /** Compiles a kernel. A mistake in it is an error of the kind `"Compile"`, with its line. */
  kernel(source: string, options?: KernelOptions): Kernel {
    return Kernel.wrap(this, native.Program.of_glsl(this.#gpu, source, options));
  }

  /** Makes a kernel of a formula in the language of `evaluate`, so that it can take steps or join a chain. */
  expression(text: string, options?: ExpressionOptions): Kernel {
    return Kernel.wrap(this, native.Program.of_expression(this.#gpu, text, options));
  }

  /**
   * Joins kernels into one, which takes fewer passes. An input is the output of its name, if an
   * earlier link has one. `results` names the outputs that the new kernel gives. To take steps, it
   * must start with the names of the inputs that a step replaces.
   */
  chain(links: readonly ChainLink[], results: readonly string[]): Kernel {
    return Kernel.wrap(this, joined(this, this.#gpu, links, results));
  }

  /** Resolves when the GPU has done all the work so far. */
  async finish(): Promise<void> {
    // Commands run in order, so the last one's result comes after all the others.
    const last = this.zeros([1, 1]);
    try {
      await last.read();
    } finally {
      last.free();
    }
  }

  /** What the context has done so far, and what it holds. */
  stats(): Stats {
    return this.#gpu.stats();
  }

  /** Runs every op on small arrays, and compares it with the CPU. This blocks the page for seconds. */
  selfTest(): SelfTest {
    return this.#gpu.self_test();
  }

  /** Gives the browser back the memory of the arrays that have been freed. */
  trim(): void {
    this.#gpu.trim();
  }

  /** Frees all that the context holds. A browser allows a page only about 16 contexts at a time. */
  close(): void {
    if (this.#isClosed) return;
    this.#isClosed = true;
    this.#gpu.release();
    // Asked again, a canvas gives the context that it has.
    const canvas = this.canvas as OffscreenCanvas;
    const gl = canvas.getContext("webgl2") ?? canvas.getContext("webgl");
    gl?.getExtension("WEBGL_lose_context")?.loseContext();
  }

  /** The same as {@link close}, for a `using` declaration. */
  [Symbol.dispose](): void {
    this.close();
  }
}
