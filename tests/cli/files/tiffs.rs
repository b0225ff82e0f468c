//! Ways of storing a TIFF's pixels. `scripts/tiff-sweep` tries them in every combination.

use tiff::tags::Tag;

use super::tiff_file::{Page, tag, tiff};
use super::{cases, same, values};
use crate::support::Folder;

#[test]
fn lzw_tiles_are_read_to_their_ends() {
    let (got, _) = values(&cases(), "tiled-lzw.tif");
    assert_eq!(got.len(), 600 * 600);
    // Of the levels that libtiff reads, each times its index, so that their order counts too.
    let level = |(index, value): (u64, f32)| index * (value * 255.0).round() as u64;
    assert_eq!((0..).zip(got).map(level).sum::<u64>(), 226_834_144_870);
}

#[test]
fn a_missing_tile_is_nodata_or_else_zero() {
    let folder = cases();
    let is_missing = |index: usize| index / 20 >= 16 && index % 20 >= 16;
    let with = |filling| {
        (0..400)
            .map(|i| if is_missing(i) { filling } else { 500.0 })
            .collect::<Vec<_>>()
    };
    let (got, run) = values(&folder, "sparse.tif");
    assert!(same(&got, &with(f32::NAN)));
    run.says("leaves out 1 of its strips or tiles");

    // The same file, with its nodata tag renamed to one that means nothing.
    let mut bytes = folder.read("sparse.tif");
    let entry = bytes
        .windows(2)
        .position(|code| code == 42113_u16.to_le_bytes());
    bytes[entry.unwrap()] += 1;
    let (got, run) = values(folder.write("plain.tif", bytes), "plain.tif");
    assert_eq!(got, with(0.0));
    run.says("read as 0");
}

#[test]
fn where_white_is_zero_only_unsigned_samples_are_inverted() {
    let folder = cases();
    assert_eq!(values(&folder, "white-is-zero.tif").0, [12.5, 400.0]);
    let read = |page: Page| {
        let page = page.with(Tag::PhotometricInterpretation, &[0]);
        values(folder.write("a.tif", tiff(&[page])), "a.tif").0
    };
    assert_eq!(read(Page::row(2, &[-3_i16, 4])), [-3.0, 4.0]);
    assert!(same(&read(Page::row(1, &[0_u16, 65535])), &[1.0, 0.0]));
}

#[test]
fn the_fill_order_is_obeyed() {
    cases().run("compare fill-order.tif fill-order.png");
}

#[test]
fn a_fourth_band_is_kept_and_is_not_alpha() {
    let folder = cases();
    folder.write("copy.glsl", "vec4 kernel(ivec2 p) { return u(0, 0); }");
    for command in [
        "blur rgbn.tif --sigma 0",
        "run copy.glsl --input u=rgbn.tif",
    ] {
        assert_eq!(folder.run(&format!("{command} -o o.tif")).stderr, "");
        folder.run("compare rgbn.tif o.tif");
        assert_eq!(
            tag(&folder, "o.tif", Tag::ExtraSamples),
            tag(&folder, "rgbn.tif", Tag::ExtraSamples)
        );
    }
    folder
        .run("sobel rgbn.tif -o o.tif --gray")
        .says("left out the fourth band");
    // An array's channels are independent.
    assert_eq!(values(&folder, "rgbn.tif").0.len(), 8 * 8 * 4);
    folder.run("blur values.npy -o array.npy --sigma 1");
    folder.run("blur rgbn.tif -o image.npy --sigma 1");
    folder.run("compare array.npy image.npy --tol 1e-6");
}

#[test]
fn zstandard_is_read_and_other_compressions_are_named_once() {
    let folder = cases();
    assert_eq!(values(&folder, "zstd.tif").0, [1.0; 16]);
    let page = Page::row(1, &[7_u8; 4]);
    for (code, cause) in [(34925, "LZMA"), (8, "deflate"), (5, "cannot be decoded")] {
        folder.write(
            "a.tif",
            tiff(&[page.clone().with(Tag::Compression, &[code])]),
        );
        let run = folder.exits(1, "compare a.tif a.tif");
        assert_eq!(run.stderr.matches(cause).count(), 1, "{run:?}");
    }
}

#[test]
fn a_declared_scale_is_applied() {
    let xml = r#"<GDALMetadata>
        <Item name="OFFSET" sample="0" role="offset">-10</Item>
        <Item name="SCALE" sample="0" role="scale">0.5</Item>
    </GDALMetadata>"#;
    let page = Page::row(1, &[0_u16, 100, 65535]).nodata("65535");
    let folder = Folder::new();
    folder.write("a.tif", tiff(&[page.with_text(Tag::Unknown(42112), xml)]));
    let (got, run) = values(&folder, "a.tif");
    assert!(same(&got, &[-10.0, 40.0, f32::NAN]));
    run.says("times 0.5 plus -10");
    folder.run("blur a.tif -o o.tif --sigma 0");
    folder.run("compare a.tif o.tif");
}

#[test]
fn everything_in_a_written_tiff_starts_on_a_word() {
    let folder = cases();
    folder.write("a.pgm", "P2 3 3 255 1 2 3 4 5 6 7 8 9");
    folder.write("a.tif", tiff(&[Page::row(1, &[1_u16]).nodata("1234")]));
    for input in ["a.pgm", "a.tif", "dem.tif"] {
        folder.run(&format!("blur {input} -o o.tif --sigma 0"));
        let bytes = folder.read("o.tif");
        let short = |at: usize| usize::from(u16::from_ne_bytes([bytes[at], bytes[at + 1]]));
        let long = |at: usize| u32::from_ne_bytes(bytes[at..at + 4].try_into().unwrap()) as usize;
        let directory = long(4);
        assert_eq!(directory % 2, 0, "{input}");
        for entry in (0..short(directory)).map(|index| directory + 2 + 12 * index) {
            // The sizes of the types, by their codes. Up to 4 bytes lie in the entry itself.
            let each = [0, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8][short(entry + 2)];
            assert!(
                each * long(entry + 4) <= 4 || long(entry + 8) % 2 == 0,
                "{input}"
            );
        }
    }
}
