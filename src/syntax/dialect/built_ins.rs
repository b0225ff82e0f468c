//! The overloads of the built-in functions, and the versions of GLSL that have each.

use super::types::Type;
use crate::caps::Dialect;
use crate::syntax::words;

/// The first version of desktop GLSL that has an overload, and the first of GLSL ES.
type Since = [u32; 2];

const NEVER: u32 = u32::MAX;
const ALWAYS: Since = [120, 100];
const MATRICES: Since = [120, 300];
const INTEGERS: Since = [130, 300];
const BITS: Since = [400, 310];
const DESKTOP_4: Since = [400, NEVER];
const COMPUTE: Since = [430, 310];

/// Names, then a result and its parameters, then the versions. In a type, `#` stands for each length
/// from 1 to 4, and `$` and `%` for each from 2 to 4. A `void` function has no result.
#[rustfmt::skip]
const TABLE: &[(&str, &str, Since)] = &[
    ("radians degrees sin cos tan asin acos atan exp log exp2 log2", "vec# = vec#", ALWAYS),
    ("sqrt inversesqrt abs sign floor ceil fract normalize", "vec# = vec#", ALWAYS),
    ("atan pow mod min max step reflect", "vec# = vec# vec#", ALWAYS),
    ("mod min max", "vec# = vec# float", ALWAYS),
    ("step", "vec# = float vec#", ALWAYS),
    ("clamp mix smoothstep faceforward", "vec# = vec# vec# vec#", ALWAYS),
    ("clamp", "vec# = vec# float float", ALWAYS),
    ("mix refract", "vec# = vec# vec# float", ALWAYS),
    ("smoothstep", "vec# = float float vec#", ALWAYS),
    ("length", "float = vec#", ALWAYS),
    ("distance dot", "float = vec# vec#", ALWAYS),
    ("cross", "vec3 = vec3 vec3", ALWAYS),
    ("matrixCompMult", "mat$x% = mat$x% mat$x%", ALWAYS),
    (COMPARISONS, "bvec$ = vec$ vec$", ALWAYS),
    (COMPARISONS, "bvec$ = ivec$ ivec$", ALWAYS),
    ("equal notEqual", "bvec$ = bvec$ bvec$", ALWAYS),
    ("any all", "bool = bvec$", ALWAYS),
    ("not", "bvec$ = bvec$", ALWAYS),

    ("noise1", "float = vec#", [120, NEVER]),
    ("noise2", "vec2 = vec#", [120, NEVER]),
    ("noise3", "vec3 = vec#", [120, NEVER]),
    ("noise4", "vec4 = vec#", [120, NEVER]),
    ("transpose", "mat$x% = mat%x$", MATRICES),
    ("outerProduct", "mat$x% = vec% vec$", MATRICES),
    ("inverse", "mat$ = mat$", [140, 300]),
    ("determinant", "float = mat$", [150, 300]),

    ("sinh cosh tanh asinh acosh atanh trunc round roundEven", "vec# = vec#", INTEGERS),
    ("modf", "vec# = vec# vec#", INTEGERS),
    ("isnan isinf", "bvec# = vec#", INTEGERS),
    ("mix", "vec# = vec# vec# bvec#", INTEGERS),
    ("abs sign", "ivec# = ivec#", INTEGERS),
    ("min max", "ivec# = ivec# ivec#", INTEGERS),
    ("min max", "ivec# = ivec# int", INTEGERS),
    ("min max", "uvec# = uvec# uvec#", INTEGERS),
    ("min max", "uvec# = uvec# uint", INTEGERS),
    ("clamp", "ivec# = ivec# ivec# ivec#", INTEGERS),
    ("clamp", "ivec# = ivec# int int", INTEGERS),
    ("clamp", "uvec# = uvec# uvec# uvec#", INTEGERS),
    ("clamp", "uvec# = uvec# uint uint", INTEGERS),
    (COMPARISONS, "bvec$ = uvec$ uvec$", INTEGERS),

    ("floatBitsToInt", "ivec# = vec#", [330, 300]),
    ("floatBitsToUint", "uvec# = vec#", [330, 300]),
    ("intBitsToFloat", "vec# = ivec#", [330, 300]),
    ("uintBitsToFloat", "vec# = uvec#", [330, 300]),
    ("packUnorm2x16", "uint = vec2", [400, 300]),
    ("unpackUnorm2x16", "vec2 = uint", [400, 300]),
    ("packSnorm2x16 packHalf2x16", "uint = vec2", [420, 300]),
    ("unpackSnorm2x16 unpackHalf2x16", "vec2 = uint", [420, 300]),

    ("packUnorm4x8 packSnorm4x8", "uint = vec4", BITS),
    ("unpackUnorm4x8 unpackSnorm4x8", "vec4 = uint", BITS),
    ("frexp ldexp", "vec# = vec# ivec#", BITS),
    ("bitCount findLSB findMSB bitfieldReverse", "ivec# = ivec#", BITS),
    ("bitCount findLSB findMSB", "ivec# = uvec#", BITS),
    ("bitfieldReverse", "uvec# = uvec#", BITS),
    ("bitfieldExtract", "ivec# = ivec# int int", BITS),
    ("bitfieldExtract", "uvec# = uvec# int int", BITS),
    ("bitfieldInsert", "ivec# = ivec# ivec# int int", BITS),
    ("bitfieldInsert", "uvec# = uvec# uvec# int int", BITS),
    ("uaddCarry usubBorrow", "uvec# = uvec# uvec# uvec#", BITS),
    ("umulExtended", "= uvec# uvec# uvec# uvec#", BITS),
    ("imulExtended", "= ivec# ivec# ivec# ivec#", BITS),
    ("mix", "ivec# = ivec# ivec# bvec#", [450, 310]),
    ("mix", "uvec# = uvec# uvec# bvec#", [450, 310]),
    ("mix", "bvec# = bvec# bvec# bvec#", [450, 310]),
    ("fma", "vec# = vec# vec# vec#", [400, 320]),

    ("sqrt inversesqrt abs sign floor ceil fract normalize", "dvec# = dvec#", DESKTOP_4),
    ("trunc round roundEven", "dvec# = dvec#", DESKTOP_4),
    ("mod modf min max step reflect", "dvec# = dvec# dvec#", DESKTOP_4),
    ("mod min max", "dvec# = dvec# double", DESKTOP_4),
    ("step", "dvec# = double dvec#", DESKTOP_4),
    ("clamp mix smoothstep faceforward fma", "dvec# = dvec# dvec# dvec#", DESKTOP_4),
    ("clamp", "dvec# = dvec# double double", DESKTOP_4),
    ("mix refract", "dvec# = dvec# dvec# double", DESKTOP_4),
    ("mix", "dvec# = dvec# dvec# bvec#", DESKTOP_4),
    ("smoothstep", "dvec# = double double dvec#", DESKTOP_4),
    ("isnan isinf", "bvec# = dvec#", DESKTOP_4),
    ("frexp ldexp", "dvec# = dvec# ivec#", DESKTOP_4),
    ("length", "double = dvec#", DESKTOP_4),
    ("distance dot", "double = dvec# dvec#", DESKTOP_4),
    ("cross", "dvec3 = dvec3 dvec3", DESKTOP_4),
    ("matrixCompMult", "dmat$x% = dmat$x% dmat$x%", DESKTOP_4),
    ("transpose", "dmat$x% = dmat%x$", DESKTOP_4),
    ("outerProduct", "dmat$x% = dvec% dvec$", DESKTOP_4),
    ("inverse", "dmat$ = dmat$", DESKTOP_4),
    ("determinant", "double = dmat$", DESKTOP_4),
    (COMPARISONS, "bvec$ = dvec$ dvec$", DESKTOP_4),
    ("packDouble2x32", "double = uvec2", DESKTOP_4),
    ("unpackDouble2x32", "uvec2 = double", DESKTOP_4),

    ("barrier groupMemoryBarrier memoryBarrier memoryBarrierShared", "=", COMPUTE),
    ("memoryBarrierAtomicCounter memoryBarrierBuffer memoryBarrierImage", "=", COMPUTE),
    (ATOMICS, "int = int int", COMPUTE),
    (ATOMICS, "uint = uint uint", COMPUTE),
    ("atomicCompSwap", "int = int int int", COMPUTE),
    ("atomicCompSwap", "uint = uint uint uint", COMPUTE),

    // Our own. The driver holds them to the lengths that they really have.
    ("iabs", "ivec# = ivec#", ALWAYS),
    ("imod imin imax", "ivec# = ivec# ivec#", ALWAYS),
    ("iclamp", "ivec# = ivec# ivec# ivec#", ALWAYS),
    ("iround", "ivec# = vec#", ALWAYS),
];

const COMPARISONS: &str = "lessThan lessThanEqual greaterThan greaterThanEqual equal notEqual";
const ATOMICS: &str = "atomicAdd atomicAnd atomicExchange atomicMax atomicMin atomicOr atomicXor";

/// The functions that the reference compiler does not work out for constant arguments, though the
/// specifications ask for it.
pub(super) const NEVER_CONSTANT: &str = "matrixCompMult transpose inverse determinant \
    sinh cosh tanh asinh acosh atanh floatBitsToInt floatBitsToUint intBitsToFloat uintBitsToFloat \
    packUnorm2x16 unpackUnorm2x16 packSnorm2x16 unpackSnorm2x16 packHalf2x16 unpackHalf2x16 \
    packUnorm4x8 packSnorm4x8 unpackUnorm4x8 unpackSnorm4x8 ldexp bitCount findLSB findMSB \
    bitfieldReverse bitfieldExtract bitfieldInsert fma packDouble2x32 unpackDouble2x32 \
    noise1 noise2 noise3 noise4";

/// One form of a function.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Overload {
    pub result: Option<Type>,
    /// None for a type that is not understood.
    pub parameters: Vec<Option<Type>>,
}

/// A built-in function's overloads, in two lots.
#[derive(Default)]
pub(super) struct Overloads {
    pub in_dialect: Vec<Overload>,
    pub elsewhere: Vec<Overload>,
}

pub(super) fn overloads(name: &str, dialect: Dialect) -> Overloads {
    let mut overloads = Overloads::default();
    for (names, pattern, since) in TABLE {
        if !words::among(names, name) {
            continue;
        }
        let lot = if dialect.number >= since[usize::from(dialect.es)] {
            &mut overloads.in_dialect
        } else {
            &mut overloads.elsewhere
        };
        for overload in expand(pattern) {
            // `min(vec#, vec#)` and `min(vec#, float)` are the same for a length of 1.
            if !lot.contains(&overload) {
                lot.push(overload);
            }
        }
    }
    overloads
}

/// The overloads for every choice of lengths in a pattern of the table.
fn expand(pattern: &str) -> Vec<Overload> {
    let mut texts = vec![pattern.to_owned()];
    for (sign, lengths) in [('#', "1234"), ('$', "234"), ('%', "234")] {
        if pattern.contains(sign) {
            let mut filled = Vec::new();
            for text in &texts {
                filled.extend(
                    lengths
                        .chars()
                        .map(|len| text.replace(sign, &len.to_string())),
                );
            }
            texts = filled;
        }
    }

    let mut overloads = Vec::new();
    for text in texts {
        let (result, parameters) = text.split_once('=').unwrap_or_default();
        overloads.push(Overload {
            result: Type::named(result.trim()),
            parameters: parameters.split_whitespace().map(Type::named).collect(),
        });
    }
    overloads
}
