//! The arithmetic of lengths. Nothing here calls GL.

use crate::geom::Shape;

/// The primes of a smooth length, largest first. A round's work grows with its radix, and past
/// these Bluestein's method is about as quick.
const PRIMES: [usize; 6] = [13, 11, 7, 5, 3, 2];

/// Divides `len` by the first of `radices` that goes into it, again and again. Returns those that
/// were taken, or none if something is left over.
///
/// With the radices 4, 3 and 2, a length of 96 gives 4, 4, 3, 2.
pub(super) fn factor(mut len: u64, radices: &[usize]) -> Option<Vec<usize>> {
    let mut factors = Vec::new();
    while len > 1 {
        let divides = |radix: &&usize| len.is_multiple_of(**radix as u64);
        let &radix = radices.iter().find(divides)?;
        factors.push(radix);
        len /= radix as u64;
    }
    Some(factors)
}

pub(super) fn is_smooth(len: u64) -> bool {
    factor(len, &PRIMES).is_some()
}

/// The smooth length in which Bluestein's method transforms `len` elements.
///
/// It needs `2 * len - 1` at least. A power of two, or three or five times one, wastes at most a
/// third more, and leaves so few lengths that their shaders are soon all compiled.
pub(super) fn padded(len: u64) -> u64 {
    let least = 2 * len - 1;
    let with_odd_part = |odd: u64| odd * least.div_ceil(odd).next_power_of_two();
    with_odd_part(1).min(with_odd_part(3)).min(with_odd_part(5))
}

/// A shape of `len` elements that is near to a square. The length must be smooth.
///
/// Each prime goes to the side that is shorter so far. For 360, which is 5 * 3 * 3 * 2 * 2 * 2,
/// the sides grow from 5 by 1 to 5 by 3, 5 by 9, 10 by 9, 10 by 18 and 20 by 18.
pub(super) fn folded(len: u64) -> Shape {
    let mut shape = Shape::new(1, 1);
    for prime in factor(len, &PRIMES).expect("only smooth lengths are folded") {
        if shape.rows <= shape.cols {
            shape.rows *= prime;
        } else {
            shape.cols *= prime;
        }
    }
    shape
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_worked_examples_hold() {
        assert_eq!(factor(96, &[4, 3, 2]), Some(vec![4, 4, 3, 2]));
        assert_eq!(factor(34, &PRIMES), None);
        assert_eq!(folded(360), Shape::new(20, 18));
    }

    #[test]
    fn padding_is_enough_and_wastes_little() {
        for len in (17..3000).chain([1_000_003, (1 << 36) - 1]) {
            let padded = padded(len);
            assert!(is_smooth(padded) && (2 * len - 1..=len * 8 / 3).contains(&padded));
            assert_eq!(folded(padded).area(), padded);
        }
    }
}
