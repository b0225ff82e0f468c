//! Arrays whose channels are known at run time, and views whose rows lie apart.

use quadpass::{
    Access, Array2, BlurOptions, Border, Context, DynArray, ErrorKind, HostView, HostViewMut,
    Input, Kernel, MatmulOptions, PingPong, Stream,
};

use crate::support::{Image, assert_refused, everywhere_tiled, everywhere_with};

/// Marks what lies between rows.
const GAP: f32 = 99.0;

/// The image with its rows `stride` floats apart. It ends with the last element.
fn spaced(image: &Image, stride: usize) -> Vec<f32> {
    let row = image.cols * image.channels;
    let mut floats = vec![GAP; (image.rows - 1) * stride + row];
    for (to, from) in floats.chunks_mut(stride).zip(image.floats().chunks(row)) {
        to[..row].copy_from_slice(from);
    }
    floats
}

#[test]
fn rows_may_lie_apart_on_the_way_up_and_back() {
    everywhere_tiled(|gpu| {
        for (channels, rows, cols) in [(1, 70, 261), (2, 1, 5), (3, 9, 70), (4, 3, 4)] {
            let image = Image::random(rows, cols, channels, 1);
            let stride = cols * channels + 3;
            let floats = spaced(&image, stride);
            let view = HostView::strided((rows, cols), channels, stride, &floats).unwrap();
            let array = DynArray::upload(gpu, view).unwrap();
            assert_eq!(array.to_vec().unwrap(), image.floats());

            let mut back = vec![GAP; floats.len()];
            let view = HostViewMut::strided((rows, cols), channels, stride, &mut back).unwrap();
            array.read_into(view).unwrap();
            assert_eq!(back, floats);
        }
    });
}

#[test]
fn large_transfers_leave_the_gaps_alone() {
    // Large enough for pixel buffers, and for several threads to copy.
    let (rows, cols, stride) = (1500, 1000, 1001);
    let image = Image::random(rows, cols, 1, 2);
    let floats = spaced(&image, stride);
    let gpu = Context::new().unwrap();
    let view = HostView::strided((rows, cols), 1, stride, &floats).unwrap();
    let mut back = vec![GAP; floats.len()];
    let target = HostViewMut::strided((rows, cols), 1, stride, &mut back).unwrap();
    DynArray::upload(&gpu, view)
        .unwrap()
        .read_into(target)
        .unwrap();
    assert!(back == floats);
}

#[test]
fn a_stream_reads_and_writes_rows_that_lie_apart() {
    let (shape, stride) = ((150, 203), 210);
    let image = Image::random(shape.0, shape.1, 1, 3);
    let wanted = spaced(&image.blur(1.0, Border::Clamp), stride);
    let floats = spaced(&image, stride);
    everywhere_with(Context::builder().memory_budget(256 << 10), |gpu| {
        let mut result = vec![GAP; floats.len()];
        let src = HostView::strided(shape, 1, stride, &floats).unwrap();
        let dst = HostViewMut::strided(shape, 1, stride, &mut result).unwrap();
        Stream::new(gpu)
            .blur(src, dst, &BlurOptions::sigma(1))
            .unwrap();
        let line = |floats: &[f32]| Image::from_floats(1, floats.len(), floats);
        line(&result).assert_near(&line(&wanted), 1e-5, "strided");
    });
}

#[test]
fn regions_are_written_and_read_as_any_kind_of_sample() {
    let gpu = Context::new().unwrap();
    let mut array = DynArray::zeros(&gpu, (2, 3), 2).unwrap();
    let patch = HostView::interleaved((1, 2), 2, &[255_u8, 0, 0, 255]).unwrap();
    array.write_region((1..2, 1..3), patch).unwrap();
    let pending = array.start_read_region::<u16>((1..2, 0..3)).unwrap();
    array
        .write(HostView::new((2, 3), &[[7.0_f32; 2]; 6]).unwrap())
        .unwrap();
    assert_eq!(pending.wait().unwrap(), [0, 0, 65535, 0, 0, 65535]);
    assert_eq!(
        array.start_read::<f32>().unwrap().wait().unwrap(),
        [7.0; 12]
    );
    assert_eq!(
        array.crop((0..1, 2..3)).unwrap().to_vec().unwrap(),
        [7.0; 2]
    );
}

#[test]
fn a_type_is_given_and_taken_away_without_a_copy() {
    let gpu = Context::new().unwrap();
    let typed = gpu.upload((1, 1), &[[1.0_f32, 2.0]]).unwrap();
    let allocations = gpu.stats().allocations;
    assert_eq!(typed.as_dyn().sum().unwrap(), [1.0, 2.0]);
    let again: Array2<[f32; 2]> = DynArray::from(typed).try_into().unwrap();
    assert_eq!(again.to_vec().unwrap(), [[1.0, 2.0]]);
    assert_eq!(gpu.stats().allocations, allocations);
    let wrong = Array2::<f32>::try_from(DynArray::from(again));
    assert_refused(wrong, ErrorKind::InvalidArgument, "has 2 channels");
}

#[test]
fn a_ping_pong_holds_fields_of_any_channels() {
    let gpu = Context::new().unwrap();
    let source = "vec3 kernel(ivec2 p) { return u(0, 0) + vec3(1, 2, step_index); }";
    let input = Input::new(Access::Point).channels(3);
    let add = Kernel::builder("add", source)
        .input("u", input)
        .build(&gpu)
        .unwrap();
    let mut state = PingPong::new(vec![DynArray::zeros(&gpu, (1, 1), 3).unwrap()]).unwrap();
    for _ in 0..4 {
        let step = state.step(|from, to| add.bind("u", &from[0]).run_into(&mut to[0]));
        step.unwrap();
    }
    assert_eq!(state.current()[0].to_vec().unwrap(), [4.0, 8.0, 6.0]);
}

#[test]
fn what_a_type_would_have_caught_is_an_error() {
    #[track_caller]
    fn refused<T: std::fmt::Debug>(result: quadpass::Result<T>, cause: &str) {
        assert_refused(result, ErrorKind::InvalidArgument, cause);
    }
    let gpu = Context::new().unwrap();
    let zeros = |channels| DynArray::zeros(&gpu, (2, 2), channels);
    refused(zeros(0), "1 to 4 channels, not 0");
    refused(zeros(5), "1 to 4 channels, not 5");
    let (mut one, mut two) = (zeros(1).unwrap(), zeros(2).unwrap());
    refused(
        one.blur_into(&mut two, &BlurOptions::sigma(1)),
        "the output has 2",
    );
    refused(two.transpose_into(&mut one), "the output has 1");
    let options = MatmulOptions::default();
    refused(one.matmul(&two, &options), "one channel");
    refused(one.matmul_into(&one, &mut two, &options), "one channel");

    let mut floats = [0.0_f32; 8];
    refused(
        one.write(HostView::interleaved((2, 2), 2, &floats).unwrap()),
        "2 channels",
    );
    refused(
        two.read_into(HostViewMut::interleaved((1, 4), 2, &mut floats).unwrap()),
        "1x4",
    );
    refused(
        two.start_read::<f32>().unwrap().wait_into(&mut floats[..4]),
        "8 values",
    );
    refused(HostView::strided((2, 2), 2, 3, &floats), "overlap");
    refused(HostView::strided((2, 2), 2, 5, &floats), "at least 9");
    refused(
        HostView::strided((2, 2), 1, usize::MAX, &floats),
        "at least",
    );
    // None of that has spoiled an array.
    assert_eq!(
        (one.sum().unwrap(), two.sum().unwrap()),
        (vec![0.0], vec![0.0; 2])
    );
}
