// The compiled form of a workbench's files.

import type * as qp from "quadpass";

import type { SourceFile } from "./lesson";

export class Kernels {
  private readonly texts = new Map<string, string>();
  private readonly compiled = new Map<string, qp.Kernel>();

  constructor(
    private readonly gpu: qp.Context,
    private readonly files: Record<string, SourceFile>,
  ) {}

  /** Compiles the texts that are new, and says whether any was. It throws at the first mistake. */
  update(texts: Record<string, string>): boolean {
    const changed = Object.entries(texts).filter(([name, text]) => this.texts.get(name) !== text);
    for (const [name, text] of changed) {
      const { raw, inputs, uniforms } = this.files[name];
      if (!raw) {
        const kernel = this.gpu.kernel(text, { name, inputs, uniforms });
        this.compiled.get(name)?.free();
        this.compiled.set(name, kernel);
      }
      this.texts.set(name, text);
    }
    return changed.length > 0;
  }

  get(name: string): qp.Kernel {
    const kernel = this.compiled.get(name);
    if (!kernel) throw new Error(`the lesson has no kernel called ${name}`);
    return kernel;
  }

  text(name: string): string {
    const text = this.texts.get(name);
    if (text === undefined) throw new Error(`the lesson has no file called ${name}`);
    return text;
  }

  uniforms(): qp.DeclaredUniform[] {
    return [...this.compiled.values()].flatMap((kernel) => kernel.uniforms);
  }
}
