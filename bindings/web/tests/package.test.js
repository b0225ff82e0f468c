// The packed module, in a project outside the checkout, running the examples of the manual.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, it } from "node:test";
import { fileURLToPath } from "node:url";

import { launch, serve } from "./browser.js";

/** A line of an example that logs something, and says in a comment what. */
const PROMISE = /console\.log\(.*\/\/ (.*)/;

const checkout = fileURLToPath(new URL("../../..", import.meta.url));
const project = mkdtempSync(join(tmpdir(), "quadpass-"));
const run = (command, ...args) => execFileSync(command, args, { cwd: project, encoding: "utf8" }).trim();
const write = (name, text) => writeFileSync(join(project, name), text);

write("package.json", JSON.stringify({ type: "module" }));
const packed = run("npm", "pack", "--silent", join(checkout, "bindings/web"));
run("npm", "install", "--offline", "--no-audit", "--no-fund", `./${packed}`);

const browser = await launch();
const server = await serve(project);
after(async () => {
  await browser.close();
  server.close();
  rmSync(project, { recursive: true });
});

/** The code blocks of one language in a Markdown file. */
function blocks(file, language) {
  const text = readFileSync(join(checkout, file), "utf8");
  return [...text.matchAll(new RegExp("^```" + language + "\\n(.*?)^```", "gms"))].map((match) => match[1]);
}

/** Loads a page, and gives the first thing that it logs or throws. */
async function outputOf(html) {
  write("index.html", `<!doctype html><link rel="icon" href="data:,">${html}`);
  const page = await browser.newPage();
  const output = new Promise((resolve) => {
    page.on("console", (message) => ["log", "error"].includes(message.type()) && resolve(message.text()));
    page.on("pageerror", (error) => resolve(error.message));
  });
  await page.goto(server.url);
  return output;
}

/** Runs an example, and compares what it logs with the comment after its `console.log`. */
async function assertPrintsWhatItSays(example) {
  const [html] = blocks("docs/web.md", "html");
  const [, promised] = example.match(PROMISE);
  write("main.js", example);
  assert.equal(await outputOf(html), promised);
}

for (const file of ["README.md", "docs/web.md", "bindings/web/README.md"]) {
  it(`the first example of ${file} prints what it says`, () => assertPrintsWhatItSays(blocks(file, "js")[0]));
}

it("the manual's later examples print what they say", async () => {
  const opening = 'import * as qp from "quadpass"; const gpu = await qp.open();';
  const [, ...later] = blocks("docs/web.md", "js").filter((example) => PROMISE.test(example));
  assert.equal(later.length, 3);
  copyFileSync(join(checkout, "docs/images/demo.jpg"), join(project, "photo.jpg"));
  for (const example of later) {
    await assertPrintsWhatItSays(opening + example);
  }
});

it("it has its README", () => {
  assert.match(readFileSync(join(project, "node_modules/quadpass/README.md"), "utf8"), /^# quadpass/);
});

it("it works through a bundler", async () => {
  write(
    "app.js",
    `import * as qp from "quadpass";
     import wasm from "quadpass/quadpass.wasm";
     const gpu = await qp.open({ wasm });
     console.log(String(await qp.sum(gpu.upload(Float32Array.of(1, 2), [1, 2])).read()));`,
  );
  const esbuild = join(checkout, "node_modules/.bin/esbuild");
  run(esbuild, "app.js", "--bundle", "--format=esm", "--loader:.wasm=file", "--outfile=bundle.js", "--log-level=error");
  assert.equal(await outputOf('<script type="module" src="bundle.js"></script>'), "3");
});

it("its types accept the example, and refuse mistakes", () => {
  const [example] = blocks("README.md", "js");
  write(
    "typed.ts",
    `${example}
     using array = gpu.zeros(picture.shape);
     const data: qp.ArrayData = await array.read();
     const argument: qp.KernelArgument = data;
     const link: qp.ChainLink = { kernel: gpu.expression("x", { inputs: { x: {} } }), outputs: ["y"] };
     const resources: qp.Resource[] = [array, link.kernel, new qp.Mipmaps(array)];
     // @ts-expect-error
     qp.blur(array, { sigma: 1, border: "edge" });
     // @ts-expect-error
     qp.blur(array, { sigma: [1, 2] });
     // @ts-expect-error
     new qp.GpuArray();
     // @ts-expect-error
     new qp.Context();`,
  );
  const tsc = join(checkout, "node_modules/.bin/tsc");
  assert.equal(run(tsc, "typed.ts", "--strict", "--noEmit", "--skipDefaultLibCheck", "--target", "es2022", "--module", "nodenext"), "");
});
