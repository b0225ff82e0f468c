//! Reads one page of a TIFF, step by step.

use std::io::{Read, Seek, SeekFrom};

use anyhow::{Context, Result, ensure};
use image::metadata::Orientation;
use tiff::tags::Tag;

use super::color::{self, Model};
use super::directory::Directory;
use super::layout::Layout;
use super::samples::{self, Meaning};
use super::{chunks, description, gdal, pages};
use crate::files::data::{Data, Notes, Origin};
use crate::files::images::decoding::{CMYK_NOTE, finish};
use crate::files::input::{Input, Rest};

pub fn begins(head: &[u8]) -> bool {
    matches!(
        head,
        [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..]
    )
}

pub fn read(input: &mut Input, notes: &mut Notes) -> Result<(Data, Rest)> {
    let length = input.length;
    let page = input.page;
    let mut opened = Directory::first(input, length)?;
    let directory = &mut opened;
    let first = directory.offset;
    let page = page.unwrap_or(first);
    directory.go_to(page)?;
    let followers = pages::followers(directory)?;
    directory.go_to(page)?;
    if pages::is_reduced(directory)? {
        notes.push("the image that was read is marked as a smaller copy of another".into());
    }
    if followers.has_overviews || directory.has(Tag::SubIfd) {
        notes.push("its overviews or other versions of the image were left out".into());
    }
    let data = read_image(directory, followers.mask, notes)?;
    if let Some(next) = followers.next_page {
        return Ok((data, Rest::Page(next)));
    }
    let description = directory.text(Tag::ImageDescription).ok().flatten();
    if page == first && description.is_some_and(|text| is_imagej_stack(&text)) {
        return Ok((data, Rest::Frames));
    }
    directory.visit_values();
    drop(opened);
    Ok((data, next_file(input)?))
}

/// Finds a second TIFF straight after the last byte of this one that was read.
///
/// Other bytes there are no cause for a note: a TIFF has no end, and its parts may lie anywhere.
fn next_file(input: &mut Input) -> Result<Rest> {
    let end = input.furthest;
    // A writer may have padded the last value to a whole word.
    for start in [end, end + 1] {
        let mut head = Vec::new();
        input.seek(SeekFrom::Start(start))?;
        input.take(4).read_to_end(&mut head)?;
        if begins(&head) {
            return Ok(Rest::After(start));
        }
    }
    Ok(Rest::Nothing)
}

/// ImageJ gives a large stack one directory, and says in its description that more images follow.
fn is_imagej_stack(description: &str) -> bool {
    let counts_several = |line: &str| {
        line.strip_prefix("images=")
            .is_some_and(|count| count != "1")
    };
    description.starts_with("ImageJ=") && description.lines().any(counts_several)
}

/// `mask` is the offset of the directory of the image's mask.
fn read_image(directory: &mut Directory, mask: Option<u64>, notes: &mut Notes) -> Result<Data> {
    let layout = Layout::of(directory)?;
    let model = Model::of(directory, &layout)?;
    let (mut channels, alpha) = model.channels(directory, layout.bands, notes)?;
    let meaning = Meaning {
        model,
        channels,
        has_alpha: alpha.is_some(),
        nodata: gdal::nodata(directory)?,
        scales: gdal::scales(directory, channels)?,
        mask: mask
            .map(|offset| read_mask(directory, offset, &layout))
            .transpose()
            .context("its mask cannot be used")?,
    };
    ensure!(
        meaning.scales.is_none() || !matches!(model, Model::Palette | Model::Cmyk),
        "it has both a scale for its numbers and a palette or inks; save it as grey"
    );
    let mut values = samples::read(directory, &layout, &meaning, notes)?;

    let mut icc_profile = directory.bytes(Tag::IccProfile).ok().flatten();
    if model == Model::Palette {
        let palette = directory.numbers(Tag::ColorMap)?;
        ensure!(
            palette.len() == 3 << layout.bits,
            "its palette does not have a colour for each index"
        );
        (values.samples, values.depth) = color::look_up(&values.samples, &palette)?;
        channels = 3;
    }
    if model == Model::Cmyk {
        values.samples = color::cmyk_to_rgb(&values.samples)?;
        channels = 3;
        notes.push(CMYK_NOTE.into());
        icc_profile = None;
    }

    let mut data = Data::image(layout.rows, layout.cols, channels, values.samples);
    if let Origin::Image(info) = &mut data.origin {
        info.depth = values.depth;
        info.alpha = alpha;
    }
    let mut metadata = description::read(directory);
    metadata.nodata = values.nodata;
    metadata.not_color = channels >= 3 && matches!(model, Model::BlackIsZero | Model::WhiteIsZero);
    let orientation = directory.number::<u16>(Tag::Orientation)?;
    let orientation = orientation.and_then(|code| Orientation::from_exif(code.try_into().ok()?));
    finish(
        data,
        icc_profile,
        metadata,
        orientation.unwrap_or(Orientation::NoTransforms),
    )
}

/// Reads the mask whose directory is at `offset`, and comes back to the image's.
fn read_mask(directory: &mut Directory, offset: u64, image: &Layout) -> Result<Vec<u8>> {
    let page = directory.offset;
    directory.go_to(offset)?;
    let layout = Layout::of(directory)?;
    ensure!(
        (layout.rows, layout.cols, layout.bands) == (image.rows, image.cols, 1)
            && matches!(layout.bits, 1 | 8),
        "it is not one bit or byte for each pixel"
    );
    let mask = chunks::read(directory, &layout, 1)?;
    directory.go_to(page)?;
    Ok(mask)
}
