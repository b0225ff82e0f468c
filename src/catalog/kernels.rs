//! The trials of expressions, and of the ways in which a kernel can read an input.

use super::trial::{Data, Depth, Form, Forms, USUAL_SHAPE, download};
use super::{Outcome, Trial};
use crate::reference::Image;
use crate::syntax::words::float_type;
use crate::{
    Access, DynArray, Filter, Input, Kernel, Operand, Result, Sampler, Shape, Stream, ops,
};

/// An array, a scalar and a broadcast operand. A stream takes no expression, so there the same sum is
/// a kernel with a broadcast input.
pub(super) fn expression(trial: &mut Trial<'_>) -> Result<Outcome> {
    const GAIN: f32 = -0.75;
    let input = trial.input(USUAL_SHAPE);
    let image = input.image();
    let Shape { rows, cols } = image.shape;
    let kinds = [[true, false], [false, true], [true, true], [false, false]];
    let [one_row, one_column] = trial.pick("broadcast", &kinds);
    let term_rows = if one_row { 1 } else { rows };
    let term_cols = if one_column { 1 } else { cols };
    let term_image = trial.scattered((term_rows, term_cols), 1);
    let term = Data::new(&term_image, Depth::F32);
    let squares = trial.flag("pow");

    let gpu = trial.gpu;
    let text = if squares {
        "gain * src + pow(term, 2)"
    } else {
        "gain * src + term * term"
    };
    let forms = Forms {
        shape: image.shape,
        channels: image.channels,
        allocating: &|src| {
            let term = term.upload(gpu)?;
            ops::evaluate(text, &operands(src, &term, &GAIN))
        },
        overwriting: &|src, dst| {
            let term = term.upload(gpu)?;
            ops::evaluate_into(text, &operands(src, &term, &GAIN), dst)
        },
        streamed: &|stream, src, dst| {
            let element = float_type(src.channels());
            let sum = "gain * src(0, 0) + term(0, 0) * term(0, 0)";
            let source = format!("{element} kernel(ivec2 p) {{ return {sum}; }}");
            let kernel = Kernel::builder("broadcast", source)
                .input("src", Input::new(Access::Point).channels(src.channels()))
                .input("term", Access::Broadcast)
                .uniform::<f32>("gain")
                .build(gpu)?;
            let call = kernel.call().set("gain", GAIN).bind_host("src", src);
            stream.run(&call.bind_host("term", term.view()?), dst)
        },
    };
    let got = trial.apply(&input, &forms)?;
    trial.judge(Outcome::absolute(got, move || {
        let value = |row, col, channel| {
            let term = term_image.at(row % term_rows, col % term_cols, 0);
            f64::from(GAIN) * image.at(row, col, channel) + term * term
        };
        Ok(Image::from_fn(image.shape, image.channels, value))
    }))
}

fn operands<'a>(
    src: &'a DynArray,
    term: &'a DynArray,
    gain: &'a f32,
) -> [(&'static str, &'a dyn Operand); 3] {
    [("src", src), ("term", term), ("gain", gain)]
}

/// A kernel that reads all along a column which is too long for one texture, and past both its ends.
pub(super) fn gather(trial: &mut Trial<'_>) -> Result<Outcome> {
    /// A stream may have little memory. This many rows are still two of the smallest tiles.
    const STREAMED_ROWS: usize = 70;
    let gpu = trial.gpu;
    let shape = trial.shape(USUAL_SHAPE);
    let channels = trial.channels();
    let border = trial.border();
    let streamed = trial.form() == Form::Streamed;
    // Two tiles are read where they lie, and five are folded.
    let tiles = trial.pick("tiles", &[2, 5]);
    let len = match streamed {
        true => STREAMED_ROWS,
        false => (tiles - 1) * gpu.info().max_texture_size + 5,
    };
    let table = trial.scattered((len, 1), channels);
    let table = trial.input_from(&table);

    let element = float_type(channels);
    let source = format!(
        "{element} kernel(ivec2 p) {{ return table_at(ivec2(0, p.x * stride + p.y - 3)); }}"
    );
    let input = Input::new(Access::Anywhere).channels(channels);
    let kernel = Kernel::builder("gather", source)
        .input("table", input.border(border))
        .uniform::<i32>("stride")
        .build(gpu)?;
    // The last column of the output starts about where the table ends.
    let stride = len / (shape.cols - 1).max(1);
    let call = kernel.call().set("stride", stride as i32);
    let call = call.bind_host("table", table.view()?);

    let got = if streamed {
        let mut output = trial.output(shape, channels);
        Stream::new(gpu).run(&call, output.view_mut()?)?;
        output.image()
    } else {
        let mut output = DynArray::zeros(gpu, shape, channels)?;
        call.run_into(&mut output)?;
        download(&output)?
    };
    let table = table.image();
    trial.judge(Outcome::absolute(got, move || {
        Ok(Image::from_fn(shape, channels, |row, col, channel| {
            table.bordered((col * stride + row) as i64 - 3, 0, channel, border)
        }))
    }))
}

/// A kernel that samples near its own position, through a sampler with a radius.
pub(super) fn advect(trial: &mut Trial<'_>) -> Result<Outcome> {
    /// From an element's corner. The sample lies a quarter of the way from the centre of the element
    /// two to the right, toward the next, and on the centre of the row above.
    const SHIFT: [f32; 2] = [2.75, -0.5];
    let input = trial.input(USUAL_SHAPE);
    let image = input.image();
    let border = trial.border();
    let filter = trial.pick("filter", &[Filter::Nearest, Filter::Linear]);

    let element = float_type(image.channels);
    let source = format!("{element} kernel(ivec2 p) {{ return src_sample(vec2(p) + shift); }}");
    let sampler = Sampler::new(filter).address(border).radius(2);
    let kernel = Kernel::builder("advect", source)
        .input("src", Input::sampled(sampler).channels(image.channels))
        .uniform::<[f32; 2]>("shift")
        .checking(trial.flag("checking"))
        .build(trial.gpu)?;

    let got = trial.apply_call(&input, &kernel.call().set("shift", SHIFT))?;
    trial.judge(Outcome::absolute(got, move || {
        let weight_of_next = if filter == Filter::Linear { 0.25 } else { 0.0 };
        let value = |row: usize, col: usize, channel| {
            let at = |right| image.bordered(row as i64 - 1, col as i64 + right, channel, border);
            at(2) + weight_of_next * (at(3) - at(2))
        };
        Ok(Image::from_fn(image.shape, image.channels, value))
    }))
}
