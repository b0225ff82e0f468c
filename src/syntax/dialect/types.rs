//! The types of GLSL, and what its operators make of them.

use std::fmt;

use crate::caps::Dialect;

/// What a value is made of. Where two kinds of number meet, the earlier is converted to the later.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Base {
    Bool,
    Int,
    Uint,
    Float,
    Double,
    /// By its number among the kernel's structs.
    Struct(usize),
}

/// Each kind of number, with the name of its scalar and the letter before its `vec` and `mat`.
const NAMES: [(Base, &str, &str); 5] = [
    (Base::Bool, "bool", "b"),
    (Base::Int, "int", "i"),
    (Base::Uint, "uint", "u"),
    (Base::Double, "double", "d"),
    (Base::Float, "float", ""),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Type {
    pub base: Base,
    /// The length of a vector, or of a matrix's column; 1 for a scalar.
    pub rows: usize,
    /// More than 1 only for a matrix.
    pub columns: usize,
    /// How many times it must be indexed before it is no array.
    pub arrays: usize,
}

impl Type {
    pub fn scalar(base: Base) -> Self {
        Self {
            base,
            rows: 1,
            columns: 1,
            arrays: 0,
        }
    }

    /// A built-in type. For the sake of the table of functions, `vec1` is a name for `float`.
    pub fn named(name: &str) -> Option<Self> {
        for (base, scalar, letter) in NAMES {
            let scalar_type = Self::scalar(base);
            if name == scalar {
                return Some(scalar_type);
            }
            let Some(rest) = name.strip_prefix(letter) else {
                continue;
            };
            if let Some(len) = rest.strip_prefix("vec") {
                return Some(scalar_type.with_shape(len.parse().ok()?, 1));
            }
            if let Some(size) = rest.strip_prefix("mat") {
                let (columns, rows) = size.split_once('x').unwrap_or((size, size));
                return Some(scalar_type.with_shape(rows.parse().ok()?, columns.parse().ok()?));
            }
        }
        None
    }

    pub fn with_shape(self, rows: usize, columns: usize) -> Self {
        Self {
            rows,
            columns,
            ..self
        }
    }

    /// This type within `depth` more arrays.
    pub fn in_arrays(self, depth: usize) -> Self {
        Self {
            arrays: self.arrays + depth,
            ..self
        }
    }

    /// What `[i]` gives: an array's element, a matrix's column or a vector's number.
    pub fn indexed(self) -> Self {
        match (self.arrays.checked_sub(1), self.columns) {
            (Some(arrays), _) => Self { arrays, ..self },
            (None, 1) => self.with_shape(1, 1),
            (None, _) => self.with_shape(self.rows, 1),
        }
    }

    /// The result of an operator that works number by number, and spreads a scalar over the other side.
    pub fn joined(self, other: Self) -> Self {
        let shaped = if self.rows == 1 { other } else { self };
        Self {
            base: self.base.max(other.base),
            ..shaped
        }
    }

    /// The result of `*`, which for a matrix is the product of linear algebra.
    pub fn times(self, other: Self) -> Self {
        let joined = self.joined(other);
        let has_scalar = self.rows == 1 || other.rows == 1;
        match (self.columns, other.columns) {
            _ if has_scalar => joined,
            (1, 1) => joined,
            // A vector on the left is a row.
            (1, columns) => joined.with_shape(columns, 1),
            (_, columns) => joined.with_shape(self.rows, columns),
        }
    }

    /// Whether a value of this type may stand for one of `wanted` with no constructor around it.
    pub fn converts_to(self, wanted: Self, dialect: Dialect) -> bool {
        let same_shape = self
            == Self {
                base: self.base,
                ..wanted
            };
        let converts = match (self.base, wanted.base) {
            _ if dialect.es || self.arrays > 0 => false,
            (Base::Int | Base::Uint, Base::Float) => true,
            (Base::Int, Base::Uint) | (Base::Int | Base::Uint | Base::Float, Base::Double) => {
                dialect.number >= 400
            }
            _ => false,
        };
        self == wanted || (same_shape && converts)
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some((_, scalar, letter)) = NAMES.iter().find(|(base, ..)| *base == self.base) else {
            return f.write_str("struct");
        };
        match (self.columns, self.rows) {
            (1, 1) => f.write_str(scalar)?,
            (1, rows) => write!(f, "{letter}vec{rows}")?,
            (columns, rows) if columns == rows => write!(f, "{letter}mat{rows}")?,
            (columns, rows) => write!(f, "{letter}mat{columns}x{rows}")?,
        }
        f.write_str(&"[]".repeat(self.arrays))
    }
}
