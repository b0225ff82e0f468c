//! What GDAL's two tags say about the numbers in a TIFF.

use anyhow::{Context, Result, bail};
use tiff::tags::Tag;

use super::directory::Directory;

/// XML with an `<Item>` for each fact about the file or one of its bands.
pub const METADATA: Tag = Tag::Unknown(42112);

/// The stored number that stands for no measurement.
#[derive(Clone)]
pub struct Nodata {
    /// As the file spells it. A float would lose the last digits of a 64-bit integer.
    pub text: String,
    pub value: f64,
}

/// A band's values are `stored * factor + offset`.
#[derive(Clone, Copy, PartialEq)]
pub struct Scale {
    pub factor: f64,
    pub offset: f64,
}

const UNSCALED: Scale = Scale {
    factor: 1.0,
    offset: 0.0,
};

pub fn nodata(directory: &mut Directory) -> Result<Option<Nodata>> {
    let text = directory.text(Tag::GdalNodata)?.unwrap_or_default();
    let text = text.trim().to_owned();
    if text.is_empty() {
        return Ok(None);
    }
    let value = number(&text).context("its nodata value cannot be used")?;
    Ok(Some(Nodata { text, value }))
}

/// The scale of each of the first `channels` bands, unless all are unscaled.
pub fn scales(directory: &mut Directory, channels: usize) -> Result<Option<Vec<Scale>>> {
    let Some(text) = directory
        .text(METADATA)?
        .filter(|text| !text.trim().is_empty())
    else {
        return Ok(None);
    };
    let document = roxmltree::Document::parse(text.trim())
        .context("its GDAL metadata, which may scale its values, is damaged")?;
    let mut scales = vec![UNSCALED; channels];
    for item in document
        .descendants()
        .filter(|node| node.has_tag_name("Item"))
    {
        if item.attribute("name") == Some("NODATA_VALUES") {
            bail!(
                "it marks nodata by a colour (NODATA_VALUES), which cannot be read; save it with a mask or alpha"
            );
        }
        let band = item
            .attribute("sample")
            .and_then(|band| band.parse::<usize>().ok());
        let Some(scale) = band.and_then(|band| scales.get_mut(band)) else {
            continue;
        };
        let value = || number(item.text().unwrap_or_default()).context("its scale cannot be used");
        match item
            .attribute("role")
            .map(str::to_ascii_lowercase)
            .as_deref()
        {
            Some("scale") => scale.factor = value()?,
            Some("offset") => scale.offset = value()?,
            _ => {}
        }
    }
    Ok(scales
        .iter()
        .any(|&scale| scale != UNSCALED)
        .then_some(scales))
}

/// A number as C's `printf` wrote it, in any locale, or on old Windows.
fn number(text: &str) -> Result<f64> {
    let respelt = match text.trim() {
        "1.#QNAN" | "-1.#QNAN" | "-1.#IND" | "-nan(ind)" => "nan".to_owned(),
        other => other.replace("1.#INF", "inf").replace(',', "."),
    };
    respelt
        .parse()
        .ok()
        .with_context(|| format!("{text:?} is not a number"))
}
