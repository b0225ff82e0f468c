import { type GpuArray, floats } from "./array.js";
import * as native from "./native/quadpass.js";
import { Resource } from "./resource.js";

/** An array with its ever smaller copies, for an input with a sampler. */
export class Mipmaps extends Resource {
  /** How many copies there are, the array included. */
  readonly levels: number;

  /** With `srgb`, colours are decoded before they are averaged. */
  constructor(array: GpuArray, options?: { srgb?: boolean }) {
    const handle = new native.Levels(floats(array), options);
    super(array.context, handle);
    this.levels = handle.count();
  }
}

/** @internal */
export function levels(mipmaps: Mipmaps): native.Levels {
  return Resource.handleOf(mipmaps, Mipmaps, "a Mipmaps") as native.Levels;
}
