use quadpass::ErrorKind::{Compile, InvalidArgument, LimitExceeded, Unsupported};
use quadpass::{
    Access, Border, Context, ExecutionPath, HostViewMut, Input, Kernel, Profile, RawCompute, Stream,
};

use crate::machine;
use crate::support::{Image, assert_refused, on_both_paths};

const ONES: &str = "void main() { store(ivec2(gl_GlobalInvocationID.xy), 1.0); }";
const TWOS: &str = "float kernel(ivec2 p) { return 2.0; }";

fn small_device() -> Context {
    let builder = Context::builder()
        .profile(Profile::Gles31)
        .path(ExecutionPath::Compute);
    builder.max_texture_size(64).build().unwrap()
}

#[test]
fn workgroups_sum_rows_in_shared_memory() {
    let source = "shared vec3 sums[64];
    void main() {
        int own = int(gl_LocalInvocationIndex), row = int(gl_WorkGroupID.z);
        sums[own] = src_at(ivec2(own, row));
        for (int step = 32; step > 0; step /= 2) {
            memoryBarrierShared();
            barrier();
            if (own < step) sums[own] += sums[own + step];
        }
        if (own == 0) store(ivec2(1, row), sums[0]);
        store(ivec2(-1, row), vec3(9.0));
    }";
    let image = Image::random(7, 50, 3, 1);
    let wanted = Image::from_fn(7, 3, 3, |row, col, channel| match col {
        1 => (0..50).map(|col| image.at(row, col, channel)).sum::<f64>() + 14.0 * 0.5,
        _ => 0.0,
    });
    let best = machine::has_compute().then(|| Context::new().unwrap());
    let small = machine::opens(Profile::Gles31).then(small_device);
    for gpu in best.into_iter().chain(small) {
        on_both_paths(&gpu, |gpu| {
            let kernel = Kernel::builder("rows", source)
                .raw(RawCompute::new([64, 1, 1]).channels(3))
                .input(
                    "src",
                    Input::new(Access::Anywhere)
                        .channels(3)
                        .border(Border::Constant(0.5)),
                )
                .build(gpu)
                .unwrap();
            let (src, mut sums) = (
                image.upload::<[f32; 3]>(gpu),
                Image::random(7, 3, 3, 2).upload::<[f32; 3]>(gpu),
            );
            kernel
                .bind("src", &src)
                .workgroups([1, 1, 7])
                .run_into(&mut sums)
                .unwrap();
            Image::download(&sums).assert_near(&wanted, 1e-5, "rows");
        });
    }
}

#[test]
fn the_fallback_runs_only_where_it_must() {
    needs!(Gles31);
    let gpu = small_device();
    let last = |workgroup, cols| {
        let builder =
            Kernel::builder("ones", ONES).raw(RawCompute::new(workgroup).fallback("twos", TWOS));
        let mut result = gpu.zeros::<f32>((9, cols)).unwrap();
        builder
            .build(&gpu)
            .unwrap()
            .call()
            .run_into(&mut result)
            .unwrap();
        result.to_vec().unwrap().pop().unwrap()
    };
    assert_eq!(
        [
            last([8, 8, 1], 63),
            last([8, 8, 1], 65),
            last([16, 16, 1], 63)
        ],
        [1.0, 2.0, 2.0]
    );
    gpu.set_path(ExecutionPath::Fragment).unwrap();
    assert_eq!(last([8, 8, 1], 63), 2.0);
}

#[test]
fn without_one_each_limit_is_named() {
    needs!(Gles31, Gl33);
    let gpu = small_device();
    let raw =
        |source: &str, workgroup| Kernel::builder("k", source).raw(RawCompute::new(workgroup));
    let old = Context::builder().profile(Profile::Gl33).build().unwrap();
    assert_refused(
        raw(ONES, [1; 3]).build(&old),
        Unsupported,
        "give it a fallback",
    );
    assert_refused(
        raw(ONES, [16, 16, 1]).build(&gpu),
        LimitExceeded,
        "128 invocations",
    );
    assert_refused(
        raw(ONES, [usize::MAX; 3]).build(&gpu),
        LimitExceeded,
        "128 invocations",
    );
    assert_refused(raw(ONES, [1, 0, 1]).build(&gpu), InvalidArgument, "empty");
    assert_refused(raw(TWOS, [1; 3]).build(&gpu), Compile, "void main()");
    assert_refused(
        raw("\nvoid main() { missing(); }", [1; 3]).build(&gpu),
        Compile,
        "k:2: ",
    );
    let greedy = format!("const int N = 32; shared vec4 a[N][N], b[2 - 1]; {ONES}");
    assert_refused(
        raw(&greedy, [1; 3]).build(&gpu),
        LimitExceeded,
        "16400 bytes",
    );
    let unlike =
        Kernel::builder("k", ONES).raw(RawCompute::new([1; 3]).channels(2).fallback("twos", TWOS));
    assert_refused(unlike.build(&gpu), InvalidArgument, "its fallback twos");

    let kernel = raw(ONES, [1; 3]).build(&gpu).unwrap();
    let run =
        |call: quadpass::Call<'_>, cols| call.run_into(&mut gpu.zeros::<f32>((1, cols)).unwrap());
    assert_refused(run(kernel.call(), 65), LimitExceeded, "one texture");
    assert_refused(
        run(kernel.call().workgroups([65_536, 1, 1]), 1),
        LimitExceeded,
        "65535",
    );
    let mut host = [0.0_f32];
    let streamed =
        Stream::new(&gpu).run(&kernel.call(), HostViewMut::new((1, 1), &mut host).unwrap());
    assert_refused(streamed, Unsupported, "give it a fallback");
}
