//! Sorts out the directories that follow an image: its overviews, its mask, and the next page.

use std::collections::HashSet;

use anyhow::{Result, ensure};
use tiff::tags::Tag;

use super::directory::Directory;

/// The bits of the tag NewSubfileType, for a smaller copy of an image and for a mask of one.
const REDUCED: u32 = 1;
const MASK: u32 = 4;

/// What lies between an image and the next page.
#[derive(Default)]
pub struct Followers {
    pub has_overviews: bool,
    /// The directory of a mask of the full size, whose zeros mark the pixels that hold no data.
    pub mask: Option<u64>,
    pub next_page: Option<u64>,
}

/// Whether the image is only a smaller copy of another, as the first in a camera's raw file is.
pub fn is_reduced(directory: &mut Directory) -> Result<bool> {
    Ok(kind(directory)? & REDUCED != 0)
}

/// Walks the chain as far as the next page. This moves `directory` on.
pub fn followers(directory: &mut Directory) -> Result<Followers> {
    let mut found = Followers::default();
    let mut seen = HashSet::new();
    let image_is_reduced = is_reduced(directory)?;
    while let Some(offset) = directory.next() {
        ensure!(seen.insert(offset), "its TIFF directories form a loop");
        // A damaged directory counts as a page, and is an error only for one who reads that.
        let kind = directory.go_to(offset).and_then(|()| kind(directory));
        match kind.unwrap_or(0) & (REDUCED | MASK) {
            MASK if !image_is_reduced => found.mask = found.mask.or(Some(offset)),
            0 => {
                found.next_page = Some(offset);
                break;
            }
            _ => found.has_overviews = true,
        }
    }
    Ok(found)
}

fn kind(directory: &mut Directory) -> Result<u32> {
    Ok(directory.number(Tag::NewSubfileType)?.unwrap_or(0))
}
