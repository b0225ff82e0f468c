//! The things that can be timed. Each goes through the public API, and is checked first.

use std::fmt;

use anyhow::{Result, ensure};
use quadpass::{
    BlurMethod, BlurOptions, Context, Element, HostView, HostViewMut, MatmulOptions, PingPong,
    SobelOptions, Stream, ops,
};

use super::data::{self, Noise};
use super::fusion::{self, Fusion};
use super::primitives::Primitive;
use super::timing::measure;

/// Rows, columns and channels; for a product, M, K and N.
pub type Size = [usize; 3];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Work {
    Matmul,
    /// With these factors transposed.
    Transposed([bool; 2]),
    Strassen,
    /// The textbook fragment shader for a product of squares: a peer, outside the public API.
    NaiveFragment,
    Blur(u32),
    /// With the factor of half of sigma.
    Downsampled(u32),
    Sobel,
    Sum,
    Stencil,
    /// Of each row.
    Fft,
    Fft2,
    Copy,
    Upload,
    Readback,
    /// An upload and a readback of the same data, with no work between.
    Transfers,
    StreamedBlur(u32),
    StreamedMatmul,
    Primitive(Primitive),
    Fusion(Fusion),
}

impl fmt::Display for Work {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Transposed(factors) => write!(
                f,
                "matmul-{}",
                String::from_iter(factors.map(|t| if t { 't' } else { 'n' }))
            ),
            Self::Strassen => write!(f, "matmul-strassen"),
            Self::NaiveFragment => write!(f, "naive-fragment"),
            Self::Blur(sigma) => write!(f, "blur/sigma{sigma}"),
            Self::Downsampled(sigma) => write!(f, "blur-downsampled/sigma{sigma}"),
            Self::StreamedBlur(sigma) => write!(f, "blur-streamed/sigma{sigma}"),
            Self::StreamedMatmul => write!(f, "matmul-streamed"),
            Self::Primitive(primitive) => primitive.fmt(f),
            Self::Fusion(fusion) => fusion.fmt(f),
            plain => f.write_str(&format!("{plain:?}").to_lowercase()),
        }
    }
}

impl Work {
    /// The seconds of one run.
    pub fn time(self, gpu: &Context, size: Size) -> Result<f64> {
        match self {
            Self::Matmul | Self::Strassen => matmul(gpu, size, [false; 2], self == Self::Strassen),
            Self::Transposed(factors) => matmul(gpu, size, factors, false),
            Self::NaiveFragment => crate::ladder::naive_fragment_matmul(gpu, size[0]),
            Self::StreamedMatmul => streamed_matmul(gpu, size),
            Self::Sum => sum(gpu, Noise::new(size, 1)),
            Self::Primitive(primitive) => primitive.time(gpu, Noise::new(size, 1)),
            Self::Fusion(fusion) => fusion.time(gpu, Noise::new(size, 1)),
            Self::Stencil => stencil(gpu, Noise::new(size, 1)),
            Self::Fft => super::fft::rows(gpu, Noise::new(size, 1)),
            Self::Fft2 => super::fft::both_axes(gpu, Noise::new(size, 1)),
            Self::Upload | Self::Readback | Self::Transfers | Self::StreamedBlur(_) => {
                self.host_to_host(gpu, Noise::new(size, 1))
            }
            _ if size[2] == 1 => self.filter::<f32>(gpu, Noise::new(size, 1)),
            _ => self.filter::<[f32; 4]>(gpu, Noise::new(size, 1)),
        }
    }

    fn filter<T: Element>(self, gpu: &Context, noise: Noise) -> Result<f64> {
        let src = noise.upload::<T>(gpu)?;
        let mut dst = gpu.zeros(noise.shape)?;
        let (blur, reference) = match self {
            Self::Blur(sigma) => (
                Some(BlurOptions::sigma(sigma)),
                data::blur(noise, sigma.into(), 1e-5),
            ),
            Self::Downsampled(sigma) => {
                let method = BlurMethod::Downsample(sigma as usize / 2);
                (
                    Some(BlurOptions::sigma(sigma).method(method)),
                    data::blur(noise, sigma.into(), 0.05),
                )
            }
            Self::Sobel => (None, data::sobel(noise)),
            _ => (None, data::correlation(noise, 0, 0.0, |_, _| 1.0)),
        };
        let run = |dst: &mut _| match &blur {
            Some(options) => ops::blur_into(&src, dst, options),
            None if self == Self::Sobel => ops::sobel_into(&src, dst, &SobelOptions::default()),
            None => src.try_clone().map(|copy| *dst = copy),
        };
        run(&mut dst)?;
        reference.check_array(&dst)?;
        measure(gpu, || run(&mut dst))
    }

    fn host_to_host(self, gpu: &Context, noise: Noise) -> Result<f64> {
        let input = noise.values()?;
        let shape = noise.shape;
        let mut output = Noise { seed: 2, ..noise }.values()?;
        if let Self::StreamedBlur(sigma) = self {
            let stream = Stream::new(gpu);
            let options = BlurOptions::sigma(sigma);
            let run = |output: &mut [f32]| {
                stream
                    .blur(
                        HostView::new(shape, &input)?,
                        HostViewMut::new(shape, output)?,
                        &options,
                    )
                    .map(drop)
            };
            run(&mut output)?;
            data::blur(noise, sigma.into(), 1e-5).check_slice(shape, &output)?;
            return measure(gpu, || run(&mut output));
        }
        let mut array = gpu.upload(shape, &input)?;
        array.read_into(&mut output)?;
        ensure!(output == input, "the values that came back differ");
        measure(gpu, || match self {
            Self::Upload => array.write(&input),
            Self::Readback => array.read_into(&mut output),
            _ => array
                .write(&input)
                .and_then(|()| array.read_into(&mut output)),
        })
    }
}

fn factors([m, k, n]: Size, transposed: [bool; 2]) -> [Noise; 2] {
    let matrix = |rows, cols, index: usize| {
        Noise::new(
            if transposed[index] {
                [cols, rows, 1]
            } else {
                [rows, cols, 1]
            },
            index as u64,
        )
    };
    [matrix(m, k, 0), matrix(k, n, 1)]
}

fn matmul(gpu: &Context, size: Size, transposed: [bool; 2], strassen: bool) -> Result<f64> {
    let [left, right] = factors(size, transposed);
    let a = left.upload(gpu)?;
    let b = right.upload(gpu)?;
    let mut c = gpu.zeros((size[0], size[2]))?;
    let options = MatmulOptions::default()
        .transpose_a(transposed[0])
        .transpose_b(transposed[1])
        .strassen(strassen);
    ops::matmul_into(&a, &b, &mut c, &options)?;
    data::product(left, right, transposed).check_array(&c)?;
    measure(gpu, || ops::matmul_into(&a, &b, &mut c, &options))
}

fn streamed_matmul(gpu: &Context, size: Size) -> Result<f64> {
    let [left, right] = factors(size, [false; 2]);
    let result = Noise::new([size[0], size[2], 1], 2);
    let a = left.values()?;
    let b = right.values()?;
    let mut c = result.values()?;
    let a = HostView::new(left.shape, &a)?;
    let b = HostView::new(right.shape, &b)?;
    let run = |c: &mut [f32]| {
        Stream::new(gpu)
            .matmul(
                a,
                b,
                HostViewMut::new(result.shape, c)?,
                &MatmulOptions::default(),
            )
            .map(drop)
    };
    run(&mut c)?;
    data::product(left, right, [false; 2]).check_slice(result.shape, &c)?;
    measure(gpu, || run(&mut c))
}

fn sum(gpu: &Context, noise: Noise) -> Result<f64> {
    // Values of one sign, or the bound would be as large as the sum.
    let values: Vec<f32> = noise.values()?.into_iter().map(f32::abs).collect();
    let array = gpu.upload(noise.shape, &values)?;
    let wanted: f64 = values.iter().copied().map(f64::from).sum();
    let got = ops::sum(&array)?;
    ensure!(
        (f64::from(got) - wanted).abs() <= 1e-5 * wanted,
        "the sum is {got}, but should be {wanted}"
    );
    measure(gpu, || ops::sum(&array).map(drop))
}

fn stencil(gpu: &Context, noise: Noise) -> Result<f64> {
    let kernel = fusion::heat(gpu)?;
    let mut state = PingPong::new(noise.upload::<f32>(gpu)?)?;
    let step = |state: &mut PingPong<_>| {
        state.step(|from, to| kernel.bind("u", from).set("rate", 0.125).run_into(to))
    };
    step(&mut state)?;
    // At this rate an element keeps half of itself, and gains an eighth of each of its four neighbours.
    data::correlation(noise, 1, 1e-5, |dy, dx| {
        [0.5, 0.125, 0.0][(dy.abs() + dx.abs()) as usize]
    })
    .check_array(state.current())?;
    measure(gpu, || step(&mut state))
}
