//! The library's settings, as JavaScript spells them.

use quadpass::{Along, Border, Filter, Region, Shape};

use crate::error::{Failure, Result};
use crate::given::Given;

/// A setting that each axis has.
#[derive(Clone, Copy)]
pub struct ByAxis<T> {
    pub across: T,
    pub down: T,
}

impl<T: Copy> ByAxis<T> {
    fn both(value: T) -> Self {
        Self {
            across: value,
            down: value,
        }
    }
}

impl Given {
    /// The shape of a new array: `[rows, cols, channels]`, or `[rows, cols]` for one channel.
    pub fn shape_and_channels(&self) -> Result<(Shape, usize)> {
        let (shape, channels) = self.sides()?;
        Ok((shape, channels.unwrap_or(1)))
    }

    /// The shape of a result whose channels are settled already. If it has any, they must be
    /// among `allowed`.
    pub fn shape(&self, allowed: &[usize]) -> Result<Shape> {
        match self.sides()? {
            (shape, Some(channels)) if !allowed.contains(&channels) => {
                let Shape { rows, cols } = shape;
                Err(Failure::argument(format!(
                    "a shape cannot set the channels to {channels} here; give [{rows}, {cols}]"
                )))
            }
            (shape, _) => Ok(shape),
        }
    }

    fn sides(&self) -> Result<(Shape, Option<usize>)> {
        match self.list(Self::count)?[..] {
            [rows, cols] => Ok((Shape::new(rows, cols), None)),
            [rows, cols, channels] => Ok((Shape::new(rows, cols), Some(channels))),
            _ => Err(self.refusal("[rows, cols] or [rows, cols, channels]")),
        }
    }

    /// `{ row, col, rows, cols }`, inside an array of the shape `whole`.
    pub fn region(&self, whole: Shape) -> Result<Region> {
        self.ensure_keys(&["row", "col", "rows", "cols"])?;
        let rows = self.required("rows").count()?;
        let cols = self.required("cols").count()?;
        self.place(Shape::new(rows, cols), whole)
    }

    /// `{ row, col }`, as the corner of a region of the shape `part`.
    pub fn corner(&self, part: Shape, whole: Shape) -> Result<Region> {
        self.ensure_keys(&["row", "col"])?;
        self.place(part, whole)
    }

    /// The region of the shape `part` that starts at this `row` and `col`.
    fn place(&self, part: Shape, whole: Shape) -> Result<Region> {
        let row = self.required("row").count()?;
        let col = self.required("col").count()?;
        let rows = row..row.saturating_add(part.rows);
        let cols = col..col.saturating_add(part.cols);
        // The library would refuse it too, but in the notation of Rust's ranges.
        if rows.is_empty() || cols.is_empty() || rows.end > whole.rows || cols.end > whole.cols {
            return Err(Failure::argument(format!(
                "a region of {part} at row {row}, col {col} is empty or not inside an array of {whole}"
            )));
        }
        Ok(Region::new(rows, cols))
    }

    /// One value for both axes, or `{ across, down }`.
    pub fn by_axis<T: Copy>(&self, read: impl Fn(&Self) -> Result<T>) -> Result<ByAxis<T>> {
        // A pair would not say which axis comes first.
        if self.is_list() {
            return Err(self.refusal("one value for both axes, or { across, down }"));
        }
        if !self.is_object() {
            return read(self).map(ByAxis::both);
        }
        self.ensure_keys(&["across", "down"])?;
        Ok(ByAxis {
            across: read(&self.required("across"))?,
            down: read(&self.required("down"))?,
        })
    }

    pub fn filter(&self) -> Result<Filter> {
        self.choice(&[("nearest", Filter::Nearest), ("linear", Filter::Linear)])
    }

    /// The option `along`.
    pub fn along(&self) -> Result<Along> {
        let choices = [
            ("all", Along::All),
            ("rows", Along::Rows),
            ("columns", Along::Columns),
        ];
        let along = self.optional("along", |along| along.choice(&choices))?;
        Ok(along.unwrap_or(Along::All))
    }

    /// The options `border` and `borderValue`.
    pub fn border(&self) -> Result<Border> {
        let value = self.optional("borderValue", Self::float)?;
        let border = self.optional("border", |name| name.named_border(value))?;
        let border = border.unwrap_or(Border::Clamp);
        ensure_value_is_used(value, &[border])?;
        Ok(border)
    }

    /// The same, where each axis may have its own.
    pub fn border_by_axis(&self) -> Result<ByAxis<Border>> {
        let value = self.optional("borderValue", Self::float)?;
        let read = |name: &Self| name.named_border(value);
        let borders = self.optional("border", |names| names.by_axis(read))?;
        let borders = borders.unwrap_or(ByAxis::both(Border::Clamp));
        ensure_value_is_used(value, &[borders.across, borders.down])?;
        Ok(borders)
    }

    fn named_border(&self, value: Option<f32>) -> Result<Border> {
        self.choice(&[
            ("clamp", Border::Clamp),
            ("reflect", Border::Reflect),
            ("mirror", Border::Mirror),
            ("wrap", Border::Wrap),
            ("constant", Border::Constant(value.unwrap_or(0.0))),
        ])
    }
}

fn ensure_value_is_used(value: Option<f32>, borders: &[Border]) -> Result<()> {
    let is_constant = |border: &Border| matches!(border, Border::Constant(_));
    if value.is_some() && !borders.iter().any(is_constant) {
        return Err(Failure::argument(
            "borderValue is only for a constant border",
        ));
    }
    Ok(())
}
