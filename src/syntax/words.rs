//! The words to which some version of GLSL, from ES 1.00 to 4.30, gives a meaning.

/// Reserved somewhere, and of no use to a kernel anywhere.
const RESERVED: &str = "active asm atomic_uint attribute buffer cast centroid class coherent common \
    enum extern external filter fixed flat fvec2 fvec3 fvec4 goto half hvec2 hvec3 hvec4 inline input \
    interface invariant layout long namespace noinline noperspective output packed partition patch \
    public readonly resource restrict row_major sample short sizeof smooth static subroutine superp \
    template this typedef union unsigned using varying volatile writeonly";

/// The words of statements and declarations, apart from types.
const KEYWORDS: &str = "break case const continue default discard do else false for highp if in inout \
    lowp mediump out precise precision return shared struct switch true uniform while";

/// The built-in functions whose names no input or uniform may take.
const FUNCTIONS: &str = "abs acos acosh all any asin asinh atan atanh barrier bitCount bitfieldExtract \
    bitfieldInsert bitfieldReverse ceil clamp cos cosh cross dFdx dFdy degrees determinant distance dot \
    equal exp exp2 faceforward findLSB findMSB floatBitsToInt floatBitsToUint floor fma fract frexp \
    ftransform fwidth greaterThan greaterThanEqual groupMemoryBarrier imageLoad imageSize imageStore \
    imulExtended intBitsToFloat inverse inversesqrt isinf isnan ldexp length lessThan lessThanEqual log \
    log2 matrixCompMult max memoryBarrier memoryBarrierShared min mix mod modf noise1 noise2 noise3 \
    noise4 normalize not notEqual outerProduct packHalf2x16 packSnorm2x16 packSnorm4x8 packUnorm2x16 \
    packUnorm4x8 pow radians reflect refract round roundEven sign sin sinh smoothstep sqrt step tan tanh \
    texelFetch texture texture1D texture2D texture3D textureCube textureGather textureGrad textureLod \
    textureOffset textureProj textureSize transpose trunc uaddCarry uintBitsToFloat umulExtended \
    unpackHalf2x16 unpackSnorm2x16 unpackSnorm4x8 unpackUnorm2x16 unpackUnorm4x8 usubBorrow atomicAdd \
    atomicAnd atomicCompSwap atomicExchange atomicMax atomicMin atomicOr atomicXor";

/// The other built-in functions that can be called without a sampler or an image. Inputs and uniforms
/// may take these names, since to forbid them would break kernels that do.
const RARE_FUNCTIONS: &str = "interpolateAtCentroid interpolateAtOffset interpolateAtSample \
    memoryBarrierAtomicCounter memoryBarrierBuffer memoryBarrierImage packDouble2x32 unpackDouble2x32";

/// The built-in functions that have `out` parameters: how many others come first, and how many of those.
pub(super) const WRITERS: [(&str, usize, usize); 6] = [
    ("modf", 1, 1),
    ("frexp", 1, 1),
    ("uaddCarry", 2, 1),
    ("usubBorrow", 2, 1),
    ("umulExtended", 2, 2),
    ("imulExtended", 2, 2),
];

/// GLSL's float types, by their number of channels less one.
pub(crate) const FLOAT_TYPES: [&str; 4] = ["float", "vec2", "vec3", "vec4"];

/// The uniforms that `glsl/lib/user.glsl` gives to every kernel.
pub(crate) const OUR_UNIFORMS: [&str; 2] = ["out_size", "step_index"];

/// The functions that it gives to every kernel.
pub(crate) const OUR_FUNCTIONS: [&str; 6] = ["imod", "imin", "imax", "iabs", "iclamp", "iround"];

/// Every name to which quadpass gives a meaning, whatever a kernel declares.
pub(crate) fn ours<'a>() -> impl Iterator<Item = &'a str> {
    let entry_points = ["main", "kernel"];
    entry_points
        .into_iter()
        .chain(OUR_UNIFORMS)
        .chain(OUR_FUNCTIONS)
}

/// Whether `word` is in a list of words with spaces between them.
pub(super) fn among(list: &str, word: &str) -> bool {
    // Most words are not there at all, which the first test finds out far sooner.
    list.contains(word) && list.split(' ').any(|known| known == word)
}

/// The type of an element with 1 to 4 channels.
pub(crate) fn float_type(channels: usize) -> &'static str {
    FLOAT_TYPES[channels - 1]
}

/// The channels of an element of this type, if it is one of [`FLOAT_TYPES`].
pub(crate) fn float_channels(word: &str) -> Option<usize> {
    let index = FLOAT_TYPES.iter().position(|&known| known == word)?;
    Some(index + 1)
}

/// How many numbers a value of this built-in type holds: 3 for `ivec3`, and 8 for `mat2x4`.
pub(crate) fn components(word: &str) -> Option<usize> {
    if matches!(word, "float" | "int" | "uint" | "bool" | "double") {
        return Some(1);
    }
    for vector in ["vec", "ivec", "uvec", "bvec", "dvec"] {
        if let Some(len) = word.strip_prefix(vector) {
            return side(len);
        }
    }
    let size = word.strip_prefix("mat").or(word.strip_prefix("dmat"))?;
    // `mat3` is short for `mat3x3`.
    let (columns, rows) = size.split_once('x').unwrap_or((size, size));
    Some(side(columns)? * side(rows)?)
}

/// The length of a vector, or of one side of a matrix.
fn side(digit: &str) -> Option<usize> {
    match digit {
        "2" => Some(2),
        "3" => Some(3),
        "4" => Some(4),
        _ => None,
    }
}

pub(crate) fn is_type(word: &str) -> bool {
    word == "void" || components(word).is_some()
}

/// Whether this is one of the dozens of types such as `sampler2D` and `uimageCubeArray`.
fn is_texture_type(word: &str) -> bool {
    const KINDS: [&str; 6] = [
        "sampler", "isampler", "usampler", "image", "iimage", "uimage",
    ];
    const SHAPES: [&str; 5] = ["1D", "2D", "3D", "Cube", "Buffer"];
    for kind in KINDS {
        if let Some(rest) = word.strip_prefix(kind) {
            return SHAPES.iter().any(|shape| rest.starts_with(shape));
        }
    }
    false
}

/// Whether a kernel can have no use for this word, and some dialect forbids it as a name.
pub(super) fn is_reserved(word: &str) -> bool {
    among(RESERVED, word) || is_texture_type(word)
}

/// Whether this word is part of the grammar, as `for` and `vec2` are.
pub(super) fn is_keyword(word: &str) -> bool {
    is_type(word) || among(KEYWORDS, word)
}

/// Whether some dialect has a built-in function of this name that a kernel could call.
pub(crate) fn is_function(word: &str) -> bool {
    among(FUNCTIONS, word) || among(RARE_FUNCTIONS, word)
}

/// Whether GLSL has a meaning for this word that keeps it from naming an input or a uniform.
pub(crate) fn is_glsl(word: &str) -> bool {
    is_reserved(word) || is_keyword(word) || among(FUNCTIONS, word)
}
