import { GpuArray, floats } from "./array.js";
import type { Context } from "./context.js";
import { QuadpassError } from "./error.js";
import { Mipmaps, levels } from "./mipmaps.js";
import * as native from "./native/quadpass.js";
import { Resource, ensureHandle, lend } from "./resource.js";
import type { DeclaredInput, DeclaredUniform, RunOptions, StepOptions } from "./types.js";

/** An input, or a uniform's value. A vector, an array or a matrix is a flat list, column by column. */
export type KernelArgument = GpuArray | Mipmaps | number | boolean | ArrayLike<number | boolean>;

/** A run's arguments, by name. One that is `undefined` counts as not given. */
type KernelArguments = Record<string, KernelArgument | undefined>;

/** A kernel of a chain, and a name for each of its outputs. */
export interface ChainLink {
  kernel: Kernel;
  outputs: readonly string[];
}

/** A GLSL function that computes one element, compiled for a context. */
export class Kernel extends Resource {
  readonly inputs: readonly DeclaredInput[];
  readonly uniforms: readonly DeclaredUniform[];
  /** The channels of each output. */
  readonly outputChannels: readonly number[];

  private constructor(context: Context, handle: native.Program) {
    ensureHandle(handle, native.Program, "gpu.kernel(), gpu.expression() or gpu.chain()");
    super(context, handle);
    this.inputs = handle.inputs();
    this.uniforms = handle.uniforms();
    this.outputChannels = [...handle.output_channels()];
  }

  /** @internal */
  static wrap(context: Context, handle: native.Program): Kernel {
    return new Kernel(context, handle);
  }

  /** Runs a kernel with one output. `args` has every input, and every uniform with no default. */
  run(args?: KernelArguments, options?: RunOptions): GpuArray {
    const count = this.outputChannels.length;
    if (count !== 1) {
      throw new QuadpassError("InvalidArgument", `this kernel has ${count} outputs, so use runAll()`);
    }
    return this.runAll(args, options)[0];
  }

  /** As {@link run}, for any number of outputs. */
  runAll(args?: KernelArguments, options?: RunOptions): GpuArray[] {
    const outputs = withArguments(args, (gathered) => program(this).run(gathered, options));
    return outputs.map((output) => GpuArray.wrap(this.context, output));
  }

  /** As {@link run}, into arrays that exist. None of them may be an input too. */
  runInto(outputs: GpuArray | readonly GpuArray[], args?: KernelArguments, options?: StepOptions): void {
    withArguments(args, (gathered) => {
      for (const output of [outputs].flat()) {
        gathered.add_output(floats(output));
      }
      program(this).run_into(gathered, options);
    });
  }

  /** The whole shaders that have been written around the kernel so far. */
  generatedGlsl(): string[] {
    return program(this).generated_glsl();
  }
}

/**
 * Computes a formula for every element, in one pass: `evaluate("sqrt(x*x + y*y) * k", { x, y, k: 2 })`.
 * An operand is an array, or one to four numbers. One row, column or element is repeated to fit.
 */
export function evaluate(
  expression: string,
  operands: Record<string, GpuArray | number | ArrayLike<number> | undefined>,
): GpuArray {
  const values = Object.values(operands ?? {});
  if (values.some((value) => value instanceof Mipmaps)) {
    throw new QuadpassError("InvalidArgument", "only a kernel's input with a sampler can read Mipmaps");
  }
  const array = values.find((value) => value instanceof GpuArray);
  if (array === undefined) {
    throw new QuadpassError("InvalidArgument", "at least one operand must be a GpuArray");
  }
  const result = withArguments(operands, (gathered) => native.evaluate(expression, gathered));
  return GpuArray.wrap(array.context, result);
}

/** @internal */
export function joined(
  context: Context,
  gpu: native.Gpu,
  links: readonly ChainLink[],
  results: readonly string[],
): native.Program {
  if (!Array.isArray(links)) {
    throw new QuadpassError("InvalidArgument", "the links must be an array of { kernel, outputs }");
  }
  return lend(new native.Links(), (chain) => {
    for (const link of links) {
      const handle = program(link?.kernel);
      if (link.kernel.context !== context) {
        const cure = "compile it again in this one";
        throw new QuadpassError("InvalidArgument", `a kernel of the chain belongs to another context; ${cure}`);
      }
      chain.add(handle, link.outputs);
    }
    return chain.build(gpu, results);
  });
}

function program(kernel: Kernel): native.Program {
  return Resource.handleOf(kernel, Kernel, "a Kernel") as native.Program;
}

/** Hands the arguments to the WebAssembly one at a time, and lends them to `work`. */
function withArguments<R>(args: KernelArguments | undefined, work: (gathered: native.Arguments) => R): R {
  if (args instanceof Resource || Array.isArray(args)) {
    throw new QuadpassError("InvalidArgument", "arguments go by name, as in run({ src: array })");
  }
  return lend(new native.Arguments(), (gathered) => {
    for (const [name, value] of Object.entries(args ?? {})) {
      if (value instanceof GpuArray) {
        gathered.add_array(name, floats(value));
      } else if (value instanceof Mipmaps) {
        gathered.add_mipmaps(name, levels(value));
      } else if (value !== undefined) {
        gathered.add_other(name, value);
      }
    }
    return work(gathered);
  });
}
