//! What every image format must do, and each one's own traps.

use std::io::Cursor;

use ::tiff::encoder::{TiffEncoder, colortype};
use ::tiff::tags::{ExtraSamples, Tag};
use image::{ExtendedColorType, ImageEncoder, metadata::Orientation};

use super::super::testing::{decode, encode, refusal};
use super::decoding::{CMYK_NOTE, finish, set_alpha};
use crate::files::data::{Alpha, Data, Depth, Samples};
use crate::files::metadata::{Encoding, Metadata};

/// Noise of an odd width, so that rows need padding where a format pads them.
fn noise(depth: Depth, channels: usize) -> Data {
    let mut random = fastrand::Rng::with_seed(1);
    let mut samples = Samples::zeros(depth, 19 * 37 * channels as u64).unwrap();
    (0..samples.len()).for_each(|index| samples.set(index, random.f32()));
    Data::image(19, 37, channels, samples)
}

#[test]
fn lossless_formats_give_back_what_they_were_given() {
    use Depth::{F32, U8, U16};
    let cases: [(&str, &[Depth], &[usize]); 7] = [
        ("png", &[U8, U16], &[1, 2, 3, 4]),
        ("tif", &[U8, U16, F32], &[1, 2, 3, 4]),
        ("exr", &[F32], &[1, 2, 3, 4]),
        ("webp", &[U8], &[3, 4]),
        ("bmp", &[U8], &[1, 3, 4]),
        ("pnm", &[U8, U16], &[1, 3]),
        ("pam", &[U8, U16], &[1, 2, 3, 4]),
    ];
    for (extension, depths, channel_counts) in cases {
        for (&depth, &channels) in depths
            .iter()
            .flat_map(|d| channel_counts.iter().map(move |c| (d, c)))
        {
            let mut data = noise(depth, channels);
            if extension == "exr" && data.alpha().is_some() {
                set_alpha(&mut data, Some(Alpha::Premultiplied));
            }
            if extension == "exr" {
                let encoding = Some(Encoding::Linear);
                data.set_metadata(Metadata {
                    encoding,
                    ..Metadata::default()
                });
            }
            let (bytes, notes) = encode(&data, extension);
            assert!(notes.is_empty(), "{notes:?}");
            assert!(
                decode(bytes) == (data, vec![]),
                "{extension}, {depth}, {channels} channels"
            );
        }
    }
}

#[test]
fn a_file_cut_short_is_refused() {
    for extension in ["png", "jpg", "tif", "exr", "webp", "bmp", "ppm", "npy"] {
        let bytes = encode(&noise(Depth::U8, 3), extension).0;
        for length in [20, bytes.len() / 2, bytes.len() * 9 / 10] {
            assert!(
                !refusal(&bytes[..length]).contains("stops its decoder"),
                "{extension}"
            );
        }
    }
}

#[test]
fn a_header_that_claims_too_much_is_refused_by_its_size() {
    let data = noise(Depth::U8, 3);
    let mut bmp = encode(&data, "bmp").0;
    bmp[18..26].copy_from_slice(&[0, 0xf0, 0, 0, 0, 0xf0, 0, 0]);
    let mut jpeg = encode(&data, "jpg").0;
    let frame = jpeg
        .windows(2)
        .position(|marker| marker == [0xff, 0xc0])
        .unwrap();
    jpeg[frame + 5..frame + 9].fill(0xf0);
    let mut png = Vec::new();
    let mut file = ::png::Encoder::new(&mut png, 100_000, 100_000)
        .write_header()
        .unwrap();
    file.write_chunk(::png::chunk::IDAT, &[0; 16]).unwrap();
    drop(file);
    for bytes in [bmp, jpeg, png, b"P6 100000 100000 255 abc".to_vec()] {
        let message = refusal(bytes);
        assert!(
            message.contains("its header calls for at least"),
            "{message}"
        );
    }
}

#[test]
fn the_icc_profile_is_kept() {
    let mut profile = vec![7; 300];
    profile[16..20].copy_from_slice(b"RGB ");
    let data = finish(
        noise(Depth::U8, 3),
        Some(profile),
        Metadata::default(),
        Orientation::NoTransforms,
    )
    .unwrap();
    for extension in ["png", "jpg", "tif", "webp"] {
        assert_eq!(
            decode(encode(&data, extension).0).0.origin,
            data.origin,
            "{extension}"
        );
    }
    assert!(encode(&data, "bmp").1[0].contains("ICC profile was dropped"));
}

#[test]
fn a_jpeg_is_turned_upright() {
    let exif = b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x06\0\0\0\0\0\0\0";
    let dark_then_light: Vec<u8> = (0..8 * 16)
        .map(|i| if i % 16 < 8 { 0 } else { 255 })
        .collect();
    let mut bytes = Vec::new();
    let mut encoder = image::codecs::jpeg::JpegEncoder::new_with_quality(&mut bytes, 100);
    encoder.set_exif_metadata(exif.to_vec()).unwrap();
    encoder
        .write_image(&dark_then_light, 16, 8, ExtendedColorType::L8)
        .unwrap();
    let dark_above_light = Samples::U8([[0; 64], [255; 64]].concat());
    let data = decode(bytes).0;
    assert_eq!((data.rows, data.cols), (16, 8));
    assert_eq!(data.samples, dark_above_light);
}

#[test]
fn pnm_samples_are_fractions_of_maxval() {
    assert_eq!(
        decode("P2 3 1 15 0 5 15").0.samples,
        Samples::U8(vec![0, 85, 255])
    );
    assert_eq!(
        decode("P1\n# bits\n2 1\n1 0").0.samples,
        Samples::U8(vec![0, 255])
    );
    let data = decode(b"P5 2 1 100 \x01\x32").0;
    assert_eq!(
        (data.source_depth(), data.samples),
        (Depth::U8, Samples::F32(vec![0.01, 0.5]))
    );
    let data = decode(b"P5 2 1 1023 \x00\x01\x03\xff").0;
    assert_eq!(data.source_depth(), Depth::U16);
    assert_eq!(data.samples, Samples::F32(vec![1.0 / 1023.0, 1.0]));
}

#[test]
fn tiff_says_what_its_samples_mean() {
    let mut bytes = Cursor::new(Vec::new());
    let mut file = TiffEncoder::new(&mut bytes).unwrap();
    let mut image = file.new_image::<colortype::Gray8>(2, 1).unwrap();
    image
        .extra_samples(&[ExtraSamples::AssociatedAlpha])
        .unwrap();
    image.encoder().write_tag(Tag::Orientation, 2_u16).unwrap();
    image.write_data(&[1, 2, 3, 4]).unwrap();
    let data = decode(bytes.get_ref()).0;
    assert_eq!(data.alpha(), Some(Alpha::Premultiplied));
    assert_eq!(data.samples, Samples::U8(vec![3, 4, 1, 2]));

    let mut bytes = Cursor::new(Vec::new());
    let mut file = TiffEncoder::new(&mut bytes).unwrap();
    file.write_image::<colortype::CMYK8>(1, 1, &[255, 0, 0, 55])
        .unwrap();
    file.write_image::<colortype::Gray8>(1, 1, &[0]).unwrap();
    let (data, notes) = decode(bytes.get_ref());
    assert_eq!(data, Data::image(1, 1, 3, Samples::U8(vec![0, 200, 200])));
    assert!(notes[0].ends_with(CMYK_NOTE) && notes[1].contains("only the first"));

    let mut bytes = Cursor::new(Vec::new());
    TiffEncoder::new(&mut bytes)
        .unwrap()
        .write_image::<colortype::GrayI16>(1, 1, &[-7])
        .unwrap();
    assert_eq!(decode(bytes.get_ref()).0.samples, Samples::F32(vec![-7.0]));
}

/// A TIFF of these tags, whose strips or tiles are `chunks`.
fn raw_tiff(tags: &[(Tag, &[u16])], [offsets, sizes]: [Tag; 2], chunks: &[Vec<u8>]) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    let mut file = TiffEncoder::new(&mut bytes).unwrap();
    let mut image = file.image_directory().unwrap();
    let starts: Vec<_> = chunks
        .iter()
        .map(|c| image.write_data(&c[..]).unwrap() as u32)
        .collect();
    let lengths: Vec<_> = chunks.iter().map(|chunk| chunk.len() as u32).collect();
    image.write_tag(offsets, &starts[..]).unwrap();
    image.write_tag(sizes, &lengths[..]).unwrap();
    tags.iter()
        .for_each(|&(tag, value)| image.write_tag(tag, value).unwrap());
    image.finish().unwrap();
    bytes.into_inner()
}

#[test]
fn a_tiff_palette_is_looked_up() {
    let palette = [0, 10, 20, 30, 1, 11, 21, 31, 2, 12, 22, 255].map(|level| level * 257);
    let tags: [(Tag, &[u16]); 5] = [
        (Tag::ImageWidth, &[2]),
        (Tag::ImageLength, &[1]),
        (Tag::BitsPerSample, &[2]),
        (Tag::PhotometricInterpretation, &[3]),
        (Tag::ColorMap, &palette),
    ];
    let bytes = raw_tiff(
        &tags,
        [Tag::StripOffsets, Tag::StripByteCounts],
        &[vec![0b1101_0000]],
    );
    assert_eq!(
        decode(bytes).0,
        Data::image(1, 2, 3, Samples::U8(vec![30, 31, 255, 10, 11, 12]))
    );
}

#[test]
fn tiff_planes_in_padded_tiles_are_interleaved() {
    let tags: [(Tag, &[u16]); 8] = [
        (Tag::ImageWidth, &[1]),
        (Tag::ImageLength, &[2]),
        (Tag::BitsPerSample, &[8; 3]),
        (Tag::SamplesPerPixel, &[3]),
        (Tag::PhotometricInterpretation, &[2]),
        (Tag::PlanarConfiguration, &[2]),
        (Tag::TileWidth, &[16]),
        (Tag::TileLength, &[16]),
    ];
    let tiles = [1, 2, 3].map(|plane| (0..=255_u8).map(|i| i.wrapping_add(plane)).collect());
    let bytes = raw_tiff(&tags, [Tag::TileOffsets, Tag::TileByteCounts], &tiles);
    assert_eq!(
        decode(bytes).0,
        Data::image(2, 1, 3, Samples::U8(vec![1, 2, 3, 17, 18, 19]))
    );
}
