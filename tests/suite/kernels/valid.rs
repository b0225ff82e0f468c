//! Valid kernels of unusual forms.

use quadpass::{Access, Context, Kernel};

use crate::support::everywhere;

#[test]
fn arrays_and_structs_outside_a_function_start_afresh() {
    let source = "
        const int N = 35;
        struct Point { vec2 at; int counts[2]; };
        struct Path { Point points[2]; bool closed; } path;
        float table[N], unsized[int(3.0)];
        struct { mat2 m; } nameless;
        float kernel(ivec2 p) {
            float x = float(p.x);
            table[1] += x; table[N - 1] += x; unsized[2] += x; nameless.m[1].y += x;
            path.points[1].at.y += x; path.points[0].counts[1] += p.x;
            path.closed = !path.closed;
            return table[1] + table[N - 1] + unsized[2] + nameless.m[1].y + path.points[1].at.y
                + float(path.points[0].counts[1]) + float(path.closed);
        }";
    everywhere(|gpu| {
        let kernel = Kernel::builder("k", source).build(gpu).unwrap();
        let mut sums = gpu.zeros::<f32>((1, 9)).unwrap();
        kernel.call().run_into(&mut sums).unwrap();
        let wanted: Vec<f32> = (0..9).map(|x| 6.0 * x as f32 + 1.0).collect();
        assert_eq!(sums.to_vec().unwrap(), wanted);
    });
}

#[test]
fn a_parameter_need_not_have_a_name() {
    let source = "void kernel(ivec2, out float, out float);
        float one(const in vec2, float[2]) { return 1.0; }
        void kernel(ivec2 at, out float a, out float b) { a = float(at.x); b = float(out_size.x); }";
    let gpu = Context::new().unwrap();
    let kernel = Kernel::builder("k", source).build(&gpu).unwrap();
    let [mut a, mut b] = [(); 2].map(|()| gpu.zeros::<f32>((1, 2)).unwrap());
    kernel.call().run_into_all(&mut [&mut a, &mut b]).unwrap();
    assert_eq!(a.to_vec().unwrap(), [0.0, 1.0]);
    assert_eq!(b.to_vec().unwrap(), [2.0, 2.0]);
}

#[test]
fn a_result_has_the_shape_of_its_point_input() {
    let gpu = Context::new().unwrap();
    let kernel = Kernel::builder(
        "k",
        "float kernel(ivec2 p) { return gain(0, 0) * u(0, 0); }",
    )
    .input("gain", Access::Anywhere)
    .input("u", Access::Point)
    .build(&gpu)
    .unwrap();
    let gain = gpu.upload((1, 1), &[2.0_f32]).unwrap();
    let u = gpu.upload((1, 3), &[1.0_f32, 2.0, 3.0]).unwrap();
    let result = kernel.bind("gain", &gain).bind("u", &u).run::<f32>();
    assert_eq!(result.unwrap().to_vec().unwrap(), [2.0, 4.0, 6.0]);
}
