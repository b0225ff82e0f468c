//! What the viewer asks of the thing that it shows.

use quadpass::{Border, Context, DynArray, Timing};

use crate::files::{Data, Origin};

/// An array, with what is needed to draw or save it.
pub struct Layer<'a> {
    pub array: &'a DynArray,
    pub origin: Origin,
    /// The values to show as black and white, unless the user has said.
    pub range: [f32; 2],
}

impl Layer<'_> {
    /// The width and the height.
    pub fn size(&self) -> [usize; 2] {
        let shape = self.array.shape();
        [shape.cols, shape.rows]
    }
}

/// Keys only leave word of what is wanted, and `advance` does the work, so that keys pressed
/// faster than frames are drawn cost nothing.
pub trait Scene {
    /// Its own keys, for the list.
    fn keys(&self) -> Vec<&'static str>;
    fn press(&mut self, key: char);
    fn border(&mut self) -> &mut Border;
    /// Says that the border or the path has changed.
    fn invalidate(&mut self);

    /// Looks for changes outside the program, and says whether there were any.
    fn poll(&mut self) -> bool {
        false
    }
    /// Whether it moves by itself.
    fn is_running(&self) -> bool {
        false
    }
    /// Does the work that is due, and times it. A failure becomes the [`problem`](Self::problem).
    fn advance(&mut self, gpu: &Context) -> Option<Timing>;

    /// The left of the split. It has the shape of [`after`](Self::after).
    fn before(&self) -> Layer<'_>;
    fn after(&self) -> Layer<'_>;
    fn status(&self) -> String;
    fn problem(&self) -> Option<&str>;
}

/// 0 to 1 for an image; for an array or a map, its least and greatest finite values.
pub fn natural_range(data: &Data) -> [f32; 2] {
    if data.is_measured() {
        let mut low = f32::MAX;
        let mut high = f32::MIN;
        let values = (0..data.samples.len()).map(|index| data.samples.value(index));
        for value in values.filter(|value| value.is_finite()) {
            low = low.min(value);
            high = high.max(value);
        }
        if low < high {
            return [low, high];
        }
    }
    [0.0, 1.0]
}
