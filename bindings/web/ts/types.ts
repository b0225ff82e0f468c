// The plain values that the package takes and gives.

/** WebGL 2; WebGL 1; and WebGL 1 with each float kept in the four bytes of an RGBA8 texel. */
export type Profile = "gles3" | "gles2" | "gles2-rgba8";

/**
 * The size of an array. A new array has 1 to 4 channels to an element, and one if none are given.
 * Where the call itself settles the channels, as `resize` does, any that are given must agree.
 */
export type Shape = readonly [rows: number, cols: number, channels?: number];

/** The first row and column of a part of an array. */
export interface Corner {
  row: number;
  col: number;
}

/** A rectangle of an array: its corner, and how many rows and columns it has. */
export interface Region extends Corner {
  rows: number;
  cols: number;
}

/** A setting for each axis. */
export interface ByAxis<T> {
  /** From left to right, along a row. */
  across: T;
  /** From top to bottom, along a column. */
  down: T;
}

/** Row after row, with an element's channels together. Whole numbers count as 0 to 1. */
export type ArrayData = Float32Array | Uint8Array | Uint8ClampedArray | Uint16Array;

/** What lies left of `abcd`: `aaa`, `cba`, `dcb`, `bcd`, or a constant. */
export type Border = "clamp" | "reflect" | "mirror" | "wrap" | "constant";

export interface BorderOptions {
  /** The default is `"clamp"`. */
  border?: Border;
  /** The value past a constant border. The default is 0. */
  borderValue?: number;
}

export type Filter = "nearest" | "linear";

export interface AlongOptions {
  /** What one line is: each row, each column or, by default, all the elements in row order. */
  along?: "all" | "rows" | "columns";
}

export interface OpenOptions {
  /** Acts as this profile, with the limits of a typical device. The default is the best that works. */
  profile?: Profile;
  /** Lowers the longest side of a texture, so that arrays are tiled sooner. */
  maxTextureSize?: number;
  /** The most bytes that the context holds on the GPU. The default is 2 GiB, or 256 MiB on a phone. */
  memoryBudget?: number;
  /** Accepts a device whose arithmetic is less than 32-bit. No error bound holds there. */
  allowReducedPrecision?: boolean;
  /** Where the WebAssembly is, or its bytes, if a bundler has moved it from beside the module. */
  wasm?: URL | string | BufferSource;
}

/** The GPU behind a context, and the limits that the context keeps to. */
export interface Info {
  renderer: string;
  vendor: string;
  version: string;
  /** Whether the renderer runs on the CPU. */
  software: boolean;
  profile: Profile;
  /** How a float is stored. */
  storage: "float32" | "rgba8";
  /** The measured significant bits of the arithmetic. A 32-bit float has 24. */
  precisionBits: number;
  /** The longest side of a texture. Larger arrays are tiled. */
  maxTextureSize: number;
  /** The textures that one shader can read. */
  textureUnits: number;
  /** The textures that one shader can write. */
  renderTargets: number;
  /** Whether a readback leaves the page free while it waits. WebGL 1 cannot. */
  asyncTransfers: boolean;
  memoryBudget: number;
}

/** What a context has done since it was opened, and what it holds. */
export interface Stats {
  /** Quads drawn. */
  draws: number;
  programsCompiled: number;
  /** Textures and buffers made, as opposed to used again. */
  allocations: number;
  /** The bytes of GPU memory held now, with those of freed arrays that wait to be used again. */
  bytesHeld: number;
  peakBytesHeld: number;
}

/** One op's part of a self-test. It has a `maxError` if it ran, and an `error` if not. */
export interface Check {
  name: string;
  passed: boolean;
  maxError?: number;
  tolerance: number;
  error?: string;
}

export interface SelfTest {
  passed: boolean;
  checks: Check[];
}

export type Access = "point" | "broadcast" | "window" | "anywhere";

export interface Sampler {
  /** The default is `"linear"`. */
  filter?: Filter;
  /** Whether positions run from 0 to 1, and do not count elements. */
  normalized?: boolean;
  /** Whether colours are decoded from sRGB before they are blended. */
  srgb?: boolean;
  /** How the levels of mipmaps are blended. */
  mipFilter?: Filter;
  /** Is added to the level of detail. */
  lodBias?: number;
  /** Bounds the level of detail, after its bias. */
  lodClamp?: readonly [low: number, high: number];
  /** Whether the GPU's own filter may be used, which is less exact. */
  hardware?: boolean;
}

/** How a kernel reads one of its inputs. */
export interface Input {
  /** The default is `"window"` if there is a radius, and `"anywhere"` if not. */
  access?: Access;
  radius?: number;
  /** The default is 1. */
  channels?: number;
  border?: Border | ByAxis<Border>;
  borderValue?: number;
  /** Gives the kernel `name_sample(vec2)` too. */
  sampler?: Sampler;
}

export interface KernelOptions {
  /** What messages call the source, as in `heat.glsl:4: error: ...`. */
  name?: string;
  /** The inputs that the text does not declare. Their order says which ones a step replaces. */
  inputs?: Record<string, Input>;
  /** The GLSL type, such as `"vec2"` or `"float[5]"`, of each uniform that the text does not declare. */
  uniforms?: Record<string, string>;
  /** Macros that are defined before the first line. A whole number is an `int`: for a float, give `"2.0"`. */
  defines?: Record<string, string | number>;
  /** The text of each file that may be included, by its path. */
  includes?: Record<string, string>;
  /** Whether each run first looks for reads outside a window, and the like. It is slower. */
  checking?: boolean;
}

export interface ExpressionOptions {
  /** Each array that the formula names. The default is a point input of one channel. */
  inputs?: Record<string, { access?: "point" | "broadcast"; channels?: number }>;
  /** The type of each other operand: `"float"`, `"vec2"`, `"vec3"` or `"vec4"`. */
  uniforms?: Record<string, string>;
}

export interface DeclaredInput {
  name: string;
  access: Access;
  radius?: number;
  channels: number;
}

export interface DeclaredUniform {
  name: string;
  /** As GLSL spells it. */
  type: string;
  /** Its numbers when a run gives none; a matrix's go column by column. */
  default?: number[];
  /** What each of its numbers must lie in, ends included. */
  range?: [low: number, high: number];
}

export interface StepOptions {
  /** Runs this many times. After each, the outputs replace the inputs that were declared first. */
  steps?: number;
  /** The kernel's `step_index` in the first step. */
  stepIndex?: number;
}

export interface RunOptions extends StepOptions {
  /** The shape of the outputs, where no input sets it. */
  shape?: Shape;
}
