// Draws an array on a canvas. A kernel picks the colours, so nothing is read back.

import * as qp from "quadpass";

import coloursText from "./colours.glsl";
import type { Data, Look } from "./lesson";
import { Plane } from "./plane";

/** All but `signed` grow lighter as they go, so they read the same to any eyes. */
const SCALES = {
  heat: [0x120d31, 0x5b1a6e, 0xbc3754, 0xf58a1f, 0xfcf4b0],
  ocean: [0x101a3c, 0x24508f, 0x1f9194, 0x7ccb7a, 0xf6f1a6],
  signed: [0x1c5a9e, 0x84b6da, 0xf5f3ee, 0xf0a868, 0xb2401a],
  grey: [0x000000, 0x404040, 0x808080, 0xbfbfbf, 0xffffff],
};

export class Painter {
  /** By the number of channels. Each is compiled when it is first needed. */
  private readonly kernels = new Map<number, qp.Kernel>();

  constructor(readonly gpu: qp.Context) {}

  paint(canvas: HTMLCanvasElement, data: Data, { colours = "ocean", range = [0, 1] }: Look): void {
    const src = data instanceof Plane ? this.gpu.upload(data.values, data.shape) : data;
    const stops = SCALES[colours].flatMap(redGreenBlue);
    try {
      const coloured = this.kernel(src.channels).run({ src, range, stops });
      const fitted = this.fitted(coloured);
      fitted.show(canvas);
      fitted.free();
      coloured.free();
    } finally {
      if (src !== data) src.free();
    }
  }

  /** An array may be larger than a texture, but a canvas may not. */
  private fitted(array: qp.GpuArray): qp.GpuArray {
    const limit = this.gpu.info.maxTextureSize;
    if (array.rows <= limit && array.cols <= limit) return array;
    return qp.resize(array, [Math.min(array.rows, limit), Math.min(array.cols, limit)]);
  }

  private kernel(channels: number): qp.Kernel {
    const kernel =
      this.kernels.get(channels) ??
      this.gpu.kernel(coloursText, {
        name: "colours.glsl",
        inputs: { src: { access: "point", channels } },
        defines: { CHANNELS: channels },
      });
    this.kernels.set(channels, kernel);
    return kernel;
  }
}

function redGreenBlue(colour: number): number[] {
  return [16, 8, 0].map((shift) => ((colour >> shift) & 255) / 255);
}
