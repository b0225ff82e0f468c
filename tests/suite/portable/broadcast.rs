//! Kernels with broadcast inputs.

use quadpass::ErrorKind::{Compile, InvalidArgument};
use quadpass::{Access, Border, Context, HostView, HostViewMut, Input, Kernel, Stream};

use crate::support::{Image, assert_refused, everywhere_with};

/// An element of an image whose sides and channels of 1 are repeated.
pub fn repeated(image: &Image, row: usize, col: usize, channel: usize) -> f64 {
    image.at(row % image.rows, col % image.cols, channel % image.channels)
}

/// Textures so small that arrays are tiled, and memory so small that a stream takes several blocks.
pub fn small_device() -> quadpass::ContextBuilder {
    let tiled = Context::builder().max_texture_size(64);
    tiled.memory_budget(384 << 10)
}

/// `image` in host memory, where `floats` are its numbers.
pub fn view<'a>(image: &Image, floats: &'a [f32]) -> HostView<'a> {
    HostView::interleaved((image.rows, image.cols), image.channels, floats).unwrap()
}

#[test]
fn a_row_and_a_column_go_beside_a_window_tiled_and_streamed() {
    let source = "float kernel(ivec2 p) { return u(1, -1) * row(0, 0) + column(0, 0).y; }";
    everywhere_with(small_device(), |gpu| {
        let kernel = Kernel::builder("k", source)
            .input("row", Access::Broadcast)
            .input("u", Access::Window { radius: 1 })
            .input("column", Input::new(Access::Broadcast).channels(2))
            .build(gpu)
            .unwrap();
        // The last two are more than the GPU holds: in bands of rows, and in parts of rows.
        for (rows, cols, fits) in [(67, 263, true), (401, 263, false), (2, 30_011, false)] {
            let u = Image::random(rows, cols, 1, 1);
            let row = Image::random(1, cols, 1, 2);
            let column = Image::random(rows, 1, 2, 3);
            let wanted = u.remake(|y, x, _| {
                let moved = u.bordered(y as i64 - 1, x as i64 + 1, 0, Border::Clamp);
                moved * row.at(0, x, 0) + column.at(y, 0, 1)
            });

            let (u_floats, row_floats) = (u.floats(), row.floats());
            let resident = column.upload_dyn(gpu);
            let call = kernel.bind("column", &resident);
            let call = call.bind_host("u", view(&u, &u_floats));
            let call = call.bind_host("row", view(&row, &row_floats));
            let got = if fits {
                call.run::<f32>().unwrap().to_vec().unwrap()
            } else {
                let column_floats = column.floats();
                let call = call.bind_host("column", view(&column, &column_floats));
                let mut got = vec![f32::NAN; rows * cols];
                let output = HostViewMut::new((rows, cols), &mut got).unwrap();
                Stream::new(gpu).run(&call, output).unwrap();
                got
            };
            Image::from_floats(rows, cols, &got).assert_near(&wanted, 1e-6, "broadcast");
        }
    });
}

#[test]
fn shapes_are_checked() {
    let gpu = Context::new().unwrap();
    let builder = |value: &str| {
        let source = format!("float kernel(ivec2 p) {{ return {value}; }}");
        let builder = Kernel::builder("k", source).input("a", Access::Broadcast);
        builder.input("b", Access::Broadcast)
    };
    let kernel = builder("a(0, 0) * b(0, 0)").build(&gpu).unwrap();
    let row = gpu.upload((1, 2), &[1.0_f32, f32::NAN]).unwrap();
    let column = gpu.upload((2, 1), &[3.0_f32, 4.0]).unwrap();
    let outer = kernel.bind("a", &row).bind("b", &column);
    let products = outer.run::<f32>().unwrap().to_vec().unwrap();
    assert_eq!(format!("{products:?}"), "[3.0, NaN, 4.0, NaN]");

    let mut wider = gpu.zeros::<f32>((2, 3)).unwrap();
    let cause = "k: a is 1x2 but the output is 2x3";
    assert_refused(outer.run_into(&mut wider), InvalidArgument, cause);
    let unlike = kernel.bind("a", &row).bind("b", &wider).run::<f32>();
    assert_refused(unlike, InvalidArgument, "k: a is 1x2 but b is 2x3");

    assert_refused(builder("a(1, 0)").build(&gpu), Compile, "outside its");
    let wrapped = Input::new(Access::Broadcast).border(Border::Wrap);
    let bordered = builder("1.0").input("c", wrapped).build(&gpu);
    assert_refused(bordered, InvalidArgument, "no border");
}

#[test]
fn a_broadcast_input_is_never_widened_to_a_window() {
    let source = "float kernel(ivec2 p) {
        float sum = 0.0;
        for (int i = 0; i < 2; i++) sum += a(i, 0);
        return sum;
    }";
    let gpu = Context::new().unwrap();
    let kernel = Kernel::builder("k", source).input("a", Access::Broadcast);
    let a = gpu.upload((1, 2), &[1.0_f32, 2.0]).unwrap();
    let sums = kernel.build(&gpu).unwrap().bind("a", &a).run::<f32>();
    assert!(sums.unwrap().to_vec().unwrap()[0].is_nan());
}
