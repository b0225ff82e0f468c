import type { Context } from "./context.js";
import { QuadpassError } from "./error.js";
import * as native from "./native/quadpass.js";
import { Resource, ensureHandle } from "./resource.js";
import type { ArrayData, Corner, Region } from "./types.js";

/** What both kinds of array have. */
abstract class Shaped extends Resource {
  readonly rows: number;
  readonly cols: number;
  readonly channels: number;
  /** All three, as in `gpu.zeros(a.shape)`. */
  readonly shape: readonly [rows: number, cols: number, channels: number];

  protected constructor(context: Context, handle: { dimensions(): Uint32Array; free(): void }) {
    super(context, handle);
    [this.rows, this.cols, this.channels] = handle.dimensions();
    this.shape = Object.freeze([this.rows, this.cols, this.channels] as const);
  }
}

/** Rows and columns of elements on the GPU, each of one to four 32-bit floats. */
export class GpuArray extends Shaped {
  private constructor(context: Context, handle: native.Floats) {
    ensureHandle(handle, native.Floats, "gpu.upload() or gpu.zeros()");
    super(context, handle);
  }

  /** @internal */
  static wrap(context: Context, handle: native.Floats): GpuArray {
    return new GpuArray(context, handle);
  }

  /** The numbers, or those of a region, as they are now. Later work does not change them. */
  async read(region?: Region): Promise<Float32Array<ArrayBuffer>> {
    return arrival(floats(this).start_read(region, false));
  }

  /** As {@link read}, with 0 to 1 rounded to 0 to 255 on the GPU. */
  async readBytes(region?: Region): Promise<Uint8Array<ArrayBuffer>> {
    return arrival(floats(this).start_read(region, true));
  }

  /** Overwrites the array, or a region of it. A picture needs four channels, and room of just its size. */
  write(data: ArrayData | ImageData, region?: Region): void {
    if (data instanceof ImageData) {
      floats(this).write_picture(data.data, data.height, data.width, region);
    } else {
      floats(this).write(data, region);
    }
  }

  /** Sets every element to one number, or to a number for each channel. */
  fill(value: number | readonly number[]): void {
    floats(this).fill(value);
  }

  /** Overwrites a part with all of `src`, whose first element goes to `corner`. */
  paste(src: GpuArray, corner: Corner): void {
    floats(this).paste(floats(src), corner);
  }

  /** A copy of a region. */
  crop(region: Region): GpuArray {
    return GpuArray.wrap(this.context, floats(this).crop(region));
  }

  /** A copy of the whole array. */
  clone(): GpuArray {
    return GpuArray.wrap(this.context, floats(this).crop(undefined));
  }

  /** The same numbers as indices. One that is not a whole number from 0 to 2^24 is an error. */
  toInts(): IntArray {
    return IntArray.wrap(this.context, native.Ints.from_floats(floats(this)));
  }

  /**
   * Gives a 2-D canvas a pixel for each element, and draws the array on it with no readback.
   *
   * Row 0 is on top. One channel is grey, two are red and green, three are colour, and a fourth is
   * alpha. `range` has the values that become black and white, 0 and 1 by default.
   *
   * The canvas is reset first, as by any change of its size: its transform, alpha and clip are lost.
   */
  show(
    canvas: HTMLCanvasElement | OffscreenCanvas,
    options?: { range?: readonly [black: number, white: number] },
  ): void {
    const pen = (canvas as OffscreenCanvas | undefined)?.getContext?.("2d");
    if (!pen) {
      throw new QuadpassError("InvalidArgument", "show() needs a canvas that is free for 2-D drawing");
    }
    floats(this).show(options);
    // Even where the size stays, this clears the canvas and all that the page has set for drawing.
    canvas.width = this.cols;
    canvas.height = this.rows;
    // A canvas with WebGL cannot change its kind or recover from a loss, so the page is never given
    // ours. A browser copies from one canvas to another on the GPU.
    pen.drawImage(this.context.canvas, 0, 0);
  }
}

/** Indices or counts on the GPU. Unlike floats, they are exact past 2^24. */
export class IntArray extends Shaped {
  private constructor(context: Context, handle: native.Ints) {
    ensureHandle(handle, native.Ints, "gpu.uploadInts()");
    super(context, handle);
  }

  /** @internal */
  static wrap(context: Context, handle: native.Ints): IntArray {
    return new IntArray(context, handle);
  }

  /** The numbers. They arrive even if the array is freed meanwhile. */
  async read(): Promise<Uint32Array<ArrayBuffer>> {
    const kept = ints(this).share();
    try {
      // The readback itself blocks the page, so first wait for the work that it would wait for.
      await this.context.finish();
      return kept.read() as Uint32Array<ArrayBuffer>;
    } finally {
      kept.free();
    }
  }

  /** The same numbers for a kernel to read. One that a float might not hold is an error. */
  toFloats(): GpuArray {
    return GpuArray.wrap(this.context, ints(this).to_floats());
  }
}

/** @internal */
export function floats(array: GpuArray): native.Floats {
  return Resource.handleOf(array, GpuArray, "a GpuArray") as native.Floats;
}

/** @internal */
export function ints(array: IntArray): native.Ints {
  return Resource.handleOf(array, IntArray, "an IntArray") as native.Ints;
}

/** Waits for a readback. WebGL moves a fence on only between two turns of the event loop. */
async function arrival<T>(reading: native.Reading): Promise<T> {
  try {
    while (!reading.is_ready()) {
      await new Promise((resolve) => setTimeout(resolve));
    }
  } catch (error) {
    reading.free();
    throw error;
  }
  return reading.take();
}
