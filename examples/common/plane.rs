//! A grid of `f64` on the CPU, in which the examples check their results.

pub struct Plane {
    pub rows: usize,
    pub cols: usize,
    /// Row by row, from the top.
    pub values: Vec<f64>,
}

impl Plane {
    /// Calls `value` with each column and row.
    pub fn from_fn(
        (rows, cols): (usize, usize),
        mut value: impl FnMut(isize, isize) -> f64,
    ) -> Self {
        let mut values = Vec::with_capacity(rows * cols);
        for y in 0..rows as isize {
            for x in 0..cols as isize {
                values.push(value(x, y));
            }
        }
        Self { rows, cols, values }
    }

    /// Reads an array back, as a plane for each of its `N` channels.
    pub fn read<const N: usize>(array: &quadpass::DynArray) -> quadpass::Result<[Self; N]> {
        assert_eq!(array.channels(), N);
        let numbers = array.to_vec()?;
        Ok(std::array::from_fn(|channel| {
            let own = numbers[channel..].iter().step_by(N);
            Self {
                rows: array.shape().rows,
                cols: array.shape().cols,
                values: own.map(|&number| f64::from(number)).collect(),
            }
        }))
    }

    pub fn shape(&self) -> (usize, usize) {
        (self.rows, self.cols)
    }

    /// The value at a column and row, or 0 outside the plane.
    pub fn at(&self, x: isize, y: isize) -> f64 {
        let is_inside = x >= 0 && y >= 0 && x < self.cols as isize && y < self.rows as isize;
        if is_inside {
            self.values[y as usize * self.cols + x as usize]
        } else {
            0.0
        }
    }

    /// The value at a column and row, as if the plane repeated on every side.
    pub fn wrapped(&self, x: isize, y: isize) -> f64 {
        let col = x.rem_euclid(self.cols as isize) as usize;
        let row = y.rem_euclid(self.rows as isize) as usize;
        self.values[row * self.cols + col]
    }

    /// The root of the sum of the squares.
    pub fn norm(&self) -> f64 {
        let squares = self.values.iter().map(|value| value * value);
        squares.sum::<f64>().sqrt()
    }

    pub fn to_f32(&self) -> Vec<f32> {
        self.values.iter().map(|&value| value as f32).collect()
    }

    /// Prints the top left corner of a plane of values from 0 to 1.
    pub fn sketch(&self) {
        const SHADES: [char; 5] = [' ', '.', '+', '*', '#'];
        // A character is about twice as high as wide, so it shows the greater of two rows.
        for y in (0..self.rows.min(40) as isize).step_by(2) {
            let line = (0..self.cols.min(80) as isize).map(|x| {
                let value = self.at(x, y).max(self.at(x, y + 1));
                let shade = (value * SHADES.len() as f64) as usize;
                SHADES[shade.min(SHADES.len() - 1)]
            });
            println!("{}", line.collect::<String>());
        }
    }
}
