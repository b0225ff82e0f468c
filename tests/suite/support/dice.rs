//! Random settings for the rows of the table of ops.

use quadpass::catalog::Answers;

/// Gives the same answers for the same seed.
pub struct Dice(fastrand::Rng);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed))
    }
}

impl Answers for Dice {
    fn choose(&mut self, _: &str, count: usize) -> usize {
        self.0.usize(..count)
    }

    /// Sizes near those of a texel, of a tile and of a tile of packed texels.
    fn side(&mut self, _: usize) -> usize {
        match self.0.u8(..8) {
            0..3 => self.0.usize(1..10),
            3..5 => self.0.usize(10..60),
            5..7 => self.0.usize(60..70),
            _ => self.0.usize(250..262),
        }
    }
}
