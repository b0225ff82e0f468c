// A project whose own settings have no `Symbol.dispose` must still be able to read these types.
/// <reference lib="esnext.disposable" preserve="true" />

import type { Context } from "./context.js";
import { QuadpassError } from "./error.js";

/** An object in WebAssembly's memory. */
interface Handle {
  free(): void;
}

/** Something that holds memory on the GPU: an array, a kernel or mipmaps. */
export abstract class Resource {
  /** The context that it lives in. */
  readonly context: Context;
  #handle: Handle | undefined;

  protected constructor(context: Context, handle: Handle) {
    this.context = context;
    this.#handle = handle;
  }

  /**
   * Gives its memory back to the context now. The garbage collector does so in the end, but it cannot
   * see the GPU's memory, and so comes too late for a loop. Freeing twice does no harm.
   */
  free(): void {
    this.#handle?.free();
    this.#handle = undefined;
  }

  /** The same as {@link free}, for a `using` declaration. */
  [Symbol.dispose](): void {
    this.free();
  }

  /**
   * The handle of `value`, which must be a live object of the class `type`. Plain JavaScript has no
   * compiler to see to that.
   *
   * @internal
   */
  static handleOf(value: unknown, type: { prototype: Resource }, className: string): Handle {
    if (!isInstance(value, type)) {
      const found = value?.constructor?.name ?? String(value);
      throw new QuadpassError("InvalidArgument", `this needs ${className}, not ${found}`);
    }
    const handle = value.#handle;
    if (handle === undefined) {
      throw new QuadpassError("InvalidArgument", `${className} cannot be used after its free()`);
    }
    return handle;
  }
}

/**
 * Refuses a page's own call of a private constructor, which has no `handle` of the right `type` to give.
 *
 * @internal
 */
export function ensureHandle(handle: unknown, type: { prototype: Handle }, origin: string): void {
  if (!isInstance(handle, type)) {
    throw new QuadpassError("InvalidArgument", `this constructor is private; use ${origin}`);
  }
}

/** As `instanceof`, for a class whose constructor is private. */
function isInstance<T extends object>(value: unknown, type: { prototype: T }): value is T {
  return Object.prototype.isPrototypeOf.call(type.prototype, value as object);
}

/**
 * Lends `handle` to `work`, and frees it whatever happens.
 *
 * @internal
 */
export function lend<H extends Handle, R>(handle: H, work: (handle: H) => R): R {
  try {
    return work(handle);
  } finally {
    handle.free();
  }
}
