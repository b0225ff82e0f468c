import * as qp from "quadpass";

import { assertNumbers, random, reader, sumOver, table } from "../support.js";

const SHAPE = [13, 22, 3];
const NUMBERS = random(13 * 22 * 3);

/** The weights of `scipy.ndimage.gaussian_filter`, by their offset. */
function gaussian(sigma, radius = Math.floor(4 * sigma + 0.5)) {
  const bell = (i) => Math.exp((-i * i) / (2 * sigma * sigma));
  const total = sumOver(-radius, radius, bell);
  return { radius, weight: (i) => bell(i) / total };
}

function blurred(at, shape, down, across) {
  const alongRow = (row, col, c) => sumOver(-across.radius, across.radius, (i) => across.weight(i) * at(row, col + i, c));
  return table(shape, (row, col, c) => sumOver(-down.radius, down.radius, (i) => down.weight(i) * alongRow(row + i, col, c)));
}

export async function blurAtEveryBorder(gpu) {
  const src = gpu.upload(NUMBERS, SHAPE);
  for (const border of ["clamp", "reflect", "mirror", "wrap", "constant"]) {
    const at = reader(NUMBERS, SHAPE, border, 0.5);
    const result = qp.blur(src, { sigma: { down: 0.7, across: 1.5 }, border, ...(border === "constant" && { borderValue: 0.5 }) });
    await assertNumbers(result, blurred(at, SHAPE, gaussian(0.7), gaussian(1.5)), 1e-5);
  }
  const short = gaussian(2, 3);
  await assertNumbers(qp.blur(src, { sigma: 2, radius: 3 }), blurred(reader(NUMBERS, SHAPE), SHAPE, short, short), 1e-5);
}

export async function blurKeepsATransparentColourOut(gpu) {
  const picture = gpu.upload(Float32Array.of(1, 0, 0, 1, 0, 1, 0, 0), [1, 2, 4]);
  const [red, green] = await qp.blur(picture, { sigma: 1, alpha: "straight" }).read();
  await assertNumbers([red, green], [1, 0], 1e-5);
}

export async function blurHasNoSeamsBetweenTiles(gpu) {
  const tiled = await qp.open({ profile: gpu.info.profile, maxTextureSize: 64 });
  const shape = [70, 270];
  const numbers = random(70 * 270);
  const expected = blurred(reader(numbers, shape, "wrap"), shape, gaussian(1), gaussian(1));
  await assertNumbers(qp.blur(tiled.upload(numbers, shape), { sigma: 1, border: "wrap" }), expected, 1e-5);
  tiled.close();
}

export async function sobel(gpu) {
  const src = gpu.upload(NUMBERS, SHAPE);
  const at = reader(NUMBERS, SHAPE, "mirror");
  const dx = (row, col, c) => sumOver(-1, 1, (i) => (2 - Math.abs(i)) * (at(row + i, col + 1, c) - at(row + i, col - 1, c)));
  const dy = (row, col, c) => sumOver(-1, 1, (i) => (2 - Math.abs(i)) * (at(row + 1, col + i, c) - at(row - 1, col + i, c)));
  const magnitude = (...place) => Math.hypot(dx(...place), dy(...place));
  await assertNumbers(qp.sobel(src, { border: "mirror" }), table(SHAPE, magnitude), 1e-5);
  await assertNumbers(qp.sobel(src, { border: "mirror", output: "dy" }), table(SHAPE, dy), 1e-5);

  const luma = (row, col) => 0.2126 * dx(row, col, 0) + 0.7152 * dx(row, col, 1) + 0.0722 * dx(row, col, 2);
  await assertNumbers(qp.sobel(src, { border: "mirror", output: "dx", gray: true }), table(SHAPE, luma), 1e-5);
}

export async function correlation(gpu) {
  const src = gpu.upload(NUMBERS, SHAPE);
  const at = reader(NUMBERS, SHAPE, "wrap");
  const corners = table(SHAPE, (row, col, c) => 2 * at(row - 1, col - 1, c) - at(row, col + 1, c));
  await assertNumbers(qp.correlate(src, [2, 0, 0, 0, 0, -1], [2, 3], { border: "wrap" }), corners, 1e-5);

  const shifted = table(SHAPE, (row, col, c) => 6 * at(row - 1, col + 1, c));
  const lines = { across: Float32Array.of(0, 0, 2), down: [3, 0, 0], border: "wrap" };
  await assertNumbers(qp.correlateSeparable(src, lines), shifted, 1e-5);
}

export async function resize(gpu) {
  const src = gpu.upload(Float32Array.of(0, 4, 8, 16), [1, 4]);
  await assertNumbers(qp.resize(src, [1, 2], { interpolation: "area" }), [2, 12], 1e-5);
  await assertNumbers(qp.resize(src, [1, 8], { interpolation: "nearest" }), [0, 0, 4, 4, 8, 8, 16, 16]);
  await assertNumbers(qp.resize(src, [1, 8]), [0, 1, 3, 5, 7, 10, 14, 16], 1e-5);
}
