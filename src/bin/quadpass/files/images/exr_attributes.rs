//! The attributes of an OpenEXR header that describe its pixels.

use exr::math::Vec2;
use exr::meta::attribute::{self, IntegerBounds};
use exr::meta::header::{Header, LayerAttributes};

use crate::files::metadata::{Chromaticities, Encoding, Metadata, Position, Resolution, Unit};

const METRES_PER_INCH: f64 = 0.0254;

/// `is_light` says whether the channels that were read are colours.
pub fn read(header: &Header, is_light: bool) -> Metadata {
    let (own, shared) = (&header.own_attributes, &header.shared_attributes);
    let mut metadata = Metadata {
        encoding: is_light.then_some(Encoding::Linear),
        ..Metadata::default()
    };

    let display = shared.display_window;
    if header.data_window() != display || own.layer_position != Vec2(0, 0) {
        metadata.position = Some(Position::Window {
            corner: own.layer_position.into(),
            display_corner: display.position.into(),
            display_size: display.size.into(),
        });
    }
    // The aspect is a pixel's width over its height, so a wide pixel means more of them down.
    let across = f64::from(own.horizontal_density.unwrap_or(1.0));
    let unit = own.horizontal_density.map_or(Unit::Unknown, |_| Unit::Inch);
    metadata.resolution = Resolution::new(across, across * f64::from(shared.pixel_aspect), unit);
    metadata.chromaticities = shared.chromaticities.map(|c| {
        let [white, red, green, blue] = [c.white, c.red, c.green, c.blue];
        Chromaticities([
            white.0, white.1, red.0, red.1, green.0, green.1, blue.0, blue.1,
        ])
    });

    let read_or_harmless = LayerAttributes {
        layer_position: own.layer_position,
        horizontal_density: own.horizontal_density,
        layer_name: own.layer_name.clone(),
        software_name: own.software_name.clone(),
        screen_window_width: own.screen_window_width,
        ..LayerAttributes::default()
    };
    if *own != read_or_harmless || shared.time_code.is_some() || !shared.other.is_empty() {
        metadata.add_other("other OpenEXR attributes");
    }
    if !is_light {
        metadata.add_other("channel name");
    }
    metadata
}

pub fn write(header: &mut Header, metadata: &Metadata) {
    let (own, shared) = (&mut header.own_attributes, &mut header.shared_attributes);
    if let Some(Position::Window {
        corner,
        display_corner,
        display_size,
    }) = metadata.position
    {
        own.layer_position = corner.into();
        shared.display_window = IntegerBounds::new(display_corner, display_size);
    }
    if let Some(resolution) = metadata.resolution {
        let [across, down] = resolution.per_metre();
        shared.pixel_aspect = (down / across) as f32;
        let has_unit = resolution.unit != Unit::Unknown;
        own.horizontal_density = has_unit.then_some((across * METRES_PER_INCH) as f32);
    }
    shared.chromaticities = metadata.chromaticities.map(|Chromaticities(parts)| {
        let point = |index: usize| Vec2(parts[2 * index], parts[2 * index + 1]);
        attribute::Chromaticities {
            white: point(0),
            red: point(1),
            green: point(2),
            blue: point(3),
        }
    });
}
