//! The version of GLSL that a whole shader is written in, and the contexts that speak it.

use std::fmt;

use super::{Caps, Dialect, Profile};
use crate::error::{Result, error};

/// The versions of GLSL ES, as `#version` numbers them.
const ES_VERSIONS: [u32; 4] = [100, 300, 310, 320];

/// The versions of desktop GLSL.
const DESKTOP_VERSIONS: [u32; 13] = [
    110, 120, 130, 140, 150, 330, 400, 410, 420, 430, 440, 450, 460,
];

/// The dialect of a [`Shader`](crate::Shader), as [`ShaderBuilder::glsl`](crate::ShaderBuilder::glsl)
/// finds it. It is displayed as `GLSL 1.20` or `GLSL ES 3.00`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Glsl {
    pub(crate) es: bool,
    /// As `#version` gives it.
    pub(crate) number: u32,
    /// Whether it has the fixed-function pipeline's variables, such as `gl_TexCoord`.
    pub(crate) compatibility: bool,
}

impl Glsl {
    /// Whether this is a dialect of OpenGL ES, and not of desktop OpenGL.
    pub fn is_es(self) -> bool {
        self.es
    }

    pub(crate) const fn es(number: u32) -> Self {
        Self {
            es: true,
            number,
            compatibility: false,
        }
    }

    /// From 1.50 on, a shader is in the core profile unless it says otherwise.
    pub(crate) const fn desktop(number: u32) -> Self {
        Self {
            es: false,
            number,
            compatibility: number < 150,
        }
    }

    /// Reads the words after `#version`. None, if there is no such version.
    pub(crate) fn parse(words: &[&str]) -> Option<Self> {
        let (number, profile) = words.split_first()?;
        let number: u32 = number.parse().ok()?;
        let glsl = match (number, profile) {
            (100, []) | (300.., ["es"]) => Self::es(number),
            (_, []) | (150.., ["core"]) => Self::desktop(number),
            (150.., ["compatibility"]) => Self {
                compatibility: true,
                ..Self::desktop(number)
            },
            _ => return None,
        };
        let versions: &[u32] = match glsl.es {
            true => &ES_VERSIONS,
            false => &DESKTOP_VERSIONS,
        };
        versions.contains(&number).then_some(glsl)
    }

    /// The line that starts a shader in this dialect.
    pub(crate) fn directive(self) -> String {
        let profile = match self {
            Self { es: true, .. } if self.number >= 300 => " es",
            Self { number: 150.., .. } if self.compatibility => " compatibility",
            _ => "",
        };
        format!("#version {}{profile}", self.number)
    }

    /// Whether it says `attribute` and `varying`, and has no `in` and `out` for them.
    pub(crate) fn is_legacy(self) -> bool {
        self.number <= 120
    }

    /// The least profile that speaks it, if one does.
    fn profile(self) -> Option<Profile> {
        match (self.es, self.number) {
            (true, 100) => Some(Profile::Gles2),
            (true, 300) => Some(Profile::Gles3),
            (true, 310) => Some(Profile::Gles31),
            (false, ..=120) => Some(Profile::Gl21),
            (false, ..=330) => Some(Profile::Gl33),
            (false, ..=430) => Some(Profile::Gl43),
            _ => None,
        }
    }
}

impl fmt::Display for Glsl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { es, number, .. } = *self;
        f.write_str(&Dialect { es, number }.name())
    }
}

impl Caps {
    /// The newest dialect of the context's own kind. A profile that was asked for by name keeps to
    /// its own, though the driver may have more.
    pub(crate) fn newest_glsl(&self) -> Glsl {
        let version = self.identity.version;
        let number = match version.number {
            _ if self.profile_was_named => self.dialect.number,
            (2, _) if version.es => 100,
            (2, _) => 120,
            // GL 3.0 to 3.2 have GLSL 1.30 to 1.50. After that the numbers agree.
            (3, minor @ ..=2) if !version.es => 130 + 10 * minor,
            (major, minor) => 100 * major + 10 * minor,
        };
        match version.es {
            true => Glsl::es(number),
            false => Glsl::desktop(number),
        }
    }

    pub(crate) fn speaks(&self, glsl: Glsl) -> bool {
        let newest = self.newest_glsl();
        if glsl.es == newest.es {
            let lacks_variables = glsl.compatibility && glsl.number >= 150 && self.identity.core;
            return glsl.number <= newest.number && !lacks_variables;
        }
        // A desktop driver may compile ES shaders too, which serves where there is no ES context.
        let extension = match glsl.number {
            100 => "GL_ARB_ES2_compatibility",
            300 => "GL_ARB_ES3_compatibility",
            310 => "GL_ARB_ES3_1_compatibility",
            _ => "GL_ARB_ES3_2_compatibility",
        };
        glsl.es && !self.profile_was_named && self.identity.has(extension)
    }

    /// Refuses the shader called `name`, unless the context speaks its dialect.
    pub(crate) fn ensure_speaks(&self, name: &str, glsl: Glsl) -> Result<()> {
        if self.speaks(glsl) {
            return Ok(());
        }
        let newest = self.newest_glsl();
        let why = if self.identity.core && glsl.compatibility && glsl.number <= newest.number {
            "it needs a compatibility context, and this is a core context".to_owned()
        } else if self.profile_was_named {
            let other = glsl.profile().map(|other| format!(", or name {other}"));
            let profile = self.profile;
            let other = other.unwrap_or_default();
            format!("the {profile} profile has {newest}; name no profile{other}")
        } else {
            format!("this context on {} has {newest}", self.identity.renderer)
        };
        Err(error!(Unsupported, "{name} is in {glsl}, but {why}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Option<Glsl> {
        Glsl::parse(&text.split(' ').collect::<Vec<_>>())
    }

    #[test]
    fn a_version_is_written_as_it_was_read() {
        for (text, name) in [
            ("100", "GLSL ES 1.00"),
            ("110", "GLSL 1.10"),
            ("150 compatibility", "GLSL 1.50"),
            ("310 es", "GLSL ES 3.10"),
            ("430", "GLSL 4.30"),
        ] {
            let glsl = parse(text).unwrap();
            assert_eq!(glsl.directive(), format!("#version {text}"));
            assert_eq!(glsl.to_string(), name);
        }
        assert_eq!(parse("330 core"), parse("330"));
    }

    #[test]
    fn other_versions_are_refused() {
        for text in ["", "300", "330 es", "100 es", "120 core", "1.2", "200"] {
            assert_eq!(parse(text), None, "{text}");
        }
    }
}
