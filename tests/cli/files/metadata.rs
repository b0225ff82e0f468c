//! What a file says beside its samples reaches the output, or its loss is said.

use std::io::Cursor;

use tiff::tags::Tag;

use super::cases;
use super::tiff_file::tag;
use crate::support::Folder;

fn png_info(folder: &Folder, name: &str) -> png::Info<'static> {
    let decoder = png::Decoder::new(Cursor::new(folder.read(name)));
    decoder.read_info().unwrap().info().clone()
}

#[test]
fn a_map_keeps_its_place() {
    let folder = cases();
    folder.write("copy.glsl", "float kernel(ivec2 p) { return u(0, 0); }");
    for command in [
        "blur map.tif --sigma 1",
        "sobel map.tif",
        "run copy.glsl --input u=map.tif",
    ] {
        assert_eq!(folder.run(&format!("{command} -o o.tif")).stderr, "");
        for code in [33550, 33922, 34735, 34737, 42113].map(Tag::from_u16_exhaustive) {
            assert_eq!(
                tag(&folder, "o.tif", code).unwrap(),
                tag(&folder, "map.tif", code).unwrap()
            );
        }
    }
    folder
        .run("blur map.tif -o o.npy --sigma 1")
        .says("position")
        .says("nodata");
    folder
        .run("run copy.glsl --input u=map.tif --size 2x2 -o o.tif")
        .says("position, as the result has another size");
    assert_eq!(tag(&folder, "o.tif", Tag::ModelTiepointTag), None);
}

#[test]
fn the_resolution_passes_through_every_format_that_has_one() {
    let folder = cases();
    for format in ["tif", "png", "jpg", "bmp", "exr"] {
        let run = folder.run(&format!("blur scan.tif -o between.{format} --sigma 1"));
        assert_eq!(run.stderr, "");
        folder.run(&format!("blur between.{format} -o o.tif --sigma 0"));
        for code in [Tag::XResolution, Tag::YResolution, Tag::ResolutionUnit] {
            assert_eq!(
                tag(&folder, "o.tif", code),
                tag(&folder, "scan.tif", code),
                "{format}"
            );
        }
    }
    for format in ["webp", "ppm", "npy"] {
        folder
            .run(&format!("blur scan.tif -o o.{format} --sigma 1"))
            .says("resolution");
    }
}

#[test]
fn a_gamma_is_kept_in_a_png_and_noted_elsewhere() {
    let folder = cases();
    assert_eq!(folder.run("blur linear.png -o o.png --sigma 1").stderr, "");
    let info = png_info(&folder, "o.png");
    assert_eq!(info.gama_chunk.unwrap().into_scaled(), 100_000);
    assert_eq!(info.pixel_dims.unwrap().xppu, 11811);
    folder
        .run("blur linear.png -o o.tif --sigma 1")
        .says("gamma")
        .says("--encode-srgb");
}

#[test]
fn linear_light_is_encoded_for_display_only_when_asked() {
    let folder = cases();
    let level = || folder.image("o.png").into_luma8()[(0, 0)][0];
    folder
        .run("blur grey.exr -o o.png --sigma 1 --depth 8")
        .says("--encode-srgb");
    assert_eq!(level(), 46);
    let run = folder.run("blur grey.exr -o o.png --sigma 1 --depth 8 --encode-srgb");
    assert_eq!((level(), run.stderr.as_str()), (118, ""));
    assert!(png_info(&folder, "o.png").srgb.is_some());

    assert_eq!(folder.run("blur grey.exr -o o.tif --sigma 1").stderr, "");
    folder.exits(2, "blur grey.exr -o o.exr --sigma 1 --encode-srgb");
}

#[test]
fn encoding_leaves_alpha_alone() {
    let folder = Folder::new();
    folder.save("a.png", 1, image::ColorType::La8, &[46, 46]);
    folder.run("blur a.png -o a.exr --sigma 0");
    folder.run("blur a.exr -o o.png --sigma 0 --depth 8 --encode-srgb");
    assert_eq!(folder.image("o.png").as_bytes(), [118, 46]);
}

#[test]
fn linear_light_is_not_decoded_twice() {
    let folder = Folder::new();
    folder.write("step.csv", "0 0 1 1");
    folder.run("blur step.csv -o step.exr --sigma 0");
    folder.run("blur step.exr -o a.exr --sigma 1");
    folder
        .run("blur step.exr -o b.exr --sigma 1 --linear-light")
        .says("linear light already");
    folder.run("compare a.exr b.exr");
}

#[test]
fn metadata_that_is_not_copied_is_named() {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 1, 1);
    encoder.add_text_chunk("Author".into(), "A".into()).unwrap();
    encoder
        .write_header()
        .unwrap()
        .write_image_data(&[0])
        .unwrap();
    Folder::new()
        .write("a.png", bytes)
        .run("blur a.png -o o.png --sigma 0")
        .says("dropped the input's text");
}
