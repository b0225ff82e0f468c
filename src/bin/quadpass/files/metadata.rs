//! What an image file says beside its samples, in terms that no one format owns.

/// The facts that an output keeps if its format has a place for them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Metadata {
    /// The rows and columns that `position` and `resolution` describe.
    pub grid: (usize, usize),
    pub position: Option<Position>,
    pub resolution: Option<Resolution>,
    /// The value that stands in a file for no measurement. In memory, such a sample is NaN.
    pub nodata: Option<f32>,
    pub encoding: Option<Encoding>,
    pub chromaticities: Option<Chromaticities>,
    /// A PNG's cICP chunk: the colour space and the encoding as video names them.
    pub code_points: Option<[u8; 4]>,
    /// Whether three or four channels are measurements rather than red, green and blue.
    pub not_color: bool,
    /// The names of what the file has that no output keeps.
    pub others: Vec<&'static str>,
}

impl Metadata {
    /// Adds `name` to `others`, once.
    pub fn add_other(&mut self, name: &'static str) {
        if !self.others.contains(&name) {
            self.others.push(name);
        }
    }
}

/// Where the pixels lie.
#[derive(Clone, Debug, PartialEq)]
pub enum Position {
    /// On the earth: GeoTIFF's tags by their numbers, copied without being understood.
    Map(Vec<(u16, TagValue)>),
    /// In a larger picture: the corner of OpenEXR's data window, and its display window.
    Window {
        corner: (i32, i32),
        display_corner: (i32, i32),
        display_size: (usize, usize),
    },
}

impl Position {
    /// North-up square or oblong cells, from the map coordinates of the image's top left corner.
    pub fn north_up(west: f64, north: f64, cell_width: f64, cell_height: f64) -> Self {
        const PIXEL_SCALE: u16 = 33550;
        const TIE_POINT: u16 = 33922;
        // A tie point is a column, row and level, and then the x, y and z that they lie at.
        let tie_point = vec![0.0, 0.0, 0.0, west, north, 0.0];
        Self::Map(vec![
            (
                PIXEL_SCALE,
                TagValue::Doubles(vec![cell_width, cell_height, 0.0]),
            ),
            (TIE_POINT, TagValue::Doubles(tie_point)),
        ])
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum TagValue {
    Shorts(Vec<u16>),
    Doubles(Vec<f64>),
    /// With its closing zero.
    Text(Vec<u8>),
}

/// How many pixels there are to a unit of length.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Resolution {
    pub across: f64,
    pub down: f64,
    pub unit: Unit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    /// No unit that the file names. The numbers still give the shape of a pixel.
    Unknown,
    Inch,
    Centimetre,
}

const CENTIMETRES_PER_INCH: f64 = 2.54;

impl Resolution {
    /// Returns `None` for the numbers that writers give when they have nothing to say.
    pub fn new(across: f64, down: f64, unit: Unit) -> Option<Self> {
        let is_usable = |density: f64| density.is_finite() && density > 0.0;
        let is_default = unit == Unit::Unknown && across == 1.0 && down == 1.0;
        (is_usable(across) && is_usable(down) && !is_default).then_some(Self { across, down, unit })
    }

    /// From the whole pixels per metre of PNG and BMP.
    pub fn of_metre(across: u32, down: u32) -> Option<Self> {
        // They cannot state 300 per inch, which is 11811.02 per metre, so take what was meant.
        let as_inch = |per_metre: u32| {
            let per_inch = (f64::from(per_metre) / 100.0 * CENTIMETRES_PER_INCH).round();
            let back = (per_inch / CENTIMETRES_PER_INCH * 100.0).round();
            (back == f64::from(per_metre)).then_some(per_inch)
        };
        match as_inch(across).zip(as_inch(down)) {
            Some((across, down)) => Self::new(across, down, Unit::Inch),
            None => Self::new(
                f64::from(across) / 100.0,
                f64::from(down) / 100.0,
                Unit::Centimetre,
            ),
        }
    }

    /// The pixels per metre, or the numbers as they are if the unit is unknown.
    pub fn per_metre(self) -> [f64; 2] {
        let units_per_metre = match self.unit {
            Unit::Unknown => 1.0,
            Unit::Inch => 100.0 / CENTIMETRES_PER_INCH,
            Unit::Centimetre => 100.0,
        };
        [self.across, self.down].map(|density| density * units_per_metre)
    }

    /// As PNG and BMP store it, if their whole numbers can.
    pub fn whole_per_metre(self) -> Option<[u32; 2]> {
        whole(self.per_metre(), i32::MAX.cast_unsigned())
    }

    /// As JPEG stores it, in this unit, if its whole numbers can.
    pub fn whole_per_unit(self) -> Option<[u16; 2]> {
        let whole = whole([self.across, self.down], u16::MAX.into())?;
        Some(whole.map(|density| density as u16))
    }
}

/// Rounds two densities, unless that changes one by more than 1% or takes it past `most`.
fn whole(densities: [f64; 2], most: u32) -> Option<[u32; 2]> {
    let fits = |density: &f64| {
        density.round() <= most.into() && (density.round() / density - 1.0).abs() <= 0.01
    };
    densities
        .iter()
        .all(fits)
        .then(|| densities.map(|density| density.round() as u32))
}

/// How a value relates to the amount of light.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Encoding {
    /// Proportional to it, by OpenEXR's convention. Float formats are read so without being told.
    Linear,
    /// The light to this power, as a PNG's gAMA chunk states it.
    Gamma(f32),
    /// With its rendering intent, as a PNG's sRGB chunk states it.
    Srgb(u8),
}

impl Encoding {
    pub fn is_linear(self) -> bool {
        matches!(self, Self::Linear | Self::Gamma(1.0))
    }

    /// Whether it is sRGB's, or the gamma of 1 / 2.2 that stands in for that.
    pub fn is_like_srgb(self) -> bool {
        match self {
            Self::Linear => false,
            Self::Gamma(gamma) => (gamma - SRGB_GAMMA).abs() < 0.005,
            Self::Srgb(_) => true,
        }
    }
}

/// The gamma that PNG's specification gives for sRGB.
pub const SRGB_GAMMA: f32 = 0.45455;

/// The CIE x and y of white, red, green and blue.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Chromaticities(pub [f32; 8]);

impl Chromaticities {
    /// Whether they are those of sRGB, which readers assume of a file that states none.
    pub fn are_srgb(self) -> bool {
        const SRGB: [f32; 8] = [0.3127, 0.329, 0.64, 0.33, 0.3, 0.6, 0.15, 0.06];
        self.0
            .iter()
            .zip(SRGB)
            .all(|(own, standard)| (own - standard).abs() < 0.001)
    }
}
