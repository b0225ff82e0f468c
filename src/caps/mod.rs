//! What a driver can do, worked out from what it says of itself.
//!
//! Nothing here calls GL. Whether a float texture can really be drawn to is not decided here
//! either: extension strings mislead, so a probe renders and reads back.

mod glsl;
mod profile;
mod quirks;
mod version;

use std::collections::HashSet;

pub use glsl::Glsl;
pub(crate) use profile::Limits;
pub use profile::Profile;
pub(crate) use quirks::{Quirks, is_software};
pub(crate) use version::Version;

use crate::error::{Result, ensure, error};

/// What a driver says of itself.
#[derive(Clone, Debug)]
pub(crate) struct Identity {
    pub version: Version,
    pub version_text: String,
    pub renderer: String,
    pub vendor: String,
    pub extensions: HashSet<String>,
    /// A desktop context without the features that GL 3.1 removed.
    pub core: bool,
}

impl Identity {
    #[cfg(not(web))]
    pub fn has_rectangles(&self) -> bool {
        !self.version.es && (self.version.number >= (3, 1) || self.has("GL_ARB_texture_rectangle"))
    }

    pub fn has_uniform_blocks(&self) -> bool {
        self.version.reaches((3, 1), (3, 0))
    }

    /// Whether each render target has a colour mask of its own.
    pub fn has_masks_by_target(&self) -> bool {
        self.version.reaches((3, 0), (3, 2))
            || self.has("GL_OES_draw_buffers_indexed")
            || self.has("GL_EXT_draw_buffers_indexed")
    }

    pub fn has(&self, extension: &str) -> bool {
        self.extensions.contains(extension)
    }

    /// The profile to work in: the one asked for if this driver has it, otherwise its best.
    pub fn choose_profile(&self, wanted: Option<Profile>) -> Result<Profile> {
        let Self {
            version, renderer, ..
        } = self;
        let profile = wanted
            .or_else(|| {
                Profile::ALL
                    .iter()
                    .copied()
                    .find(|profile| profile.runs_on(*version))
            })
            .ok_or_else(|| {
                error!(
                    Unsupported,
                    "{renderer} has {version}; quadpass needs OpenGL 2.1 or ES 2.0"
                )
            })?;
        ensure!(
            profile.runs_on(*version),
            Unsupported,
            "the {profile} profile needs {}, but {renderer} has {version}",
            profile.floor()
        );
        ensure!(
            !(profile == Profile::Gl21 && self.core),
            Unsupported,
            "the gl21 profile needs a compatibility context, and this is a core context"
        );
        ensure!(
            version.reaches((3, 0), (2, 0))
                || self.has("GL_ARB_framebuffer_object")
                || self.has("GL_EXT_framebuffer_object"),
            Unsupported,
            "{renderer} has no framebuffer objects, so it cannot render to a texture"
        );
        Ok(profile)
    }
}

/// A version of GLSL.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Dialect {
    pub es: bool,
    pub number: u32,
}

impl Dialect {
    pub fn new(profile: Profile, version: Version) -> Self {
        let number = match (profile, version.number) {
            (Profile::Gl43, _) => 430,
            (Profile::Gles31, _) => 310,
            (Profile::Gl33, (3, 1)) => 140,
            (Profile::Gl33, (3, 2)) => 150,
            (Profile::Gl33, _) => 330,
            (Profile::Gles3, _) => 300,
            (Profile::Gl21, _) => 120,
            (Profile::Gles2 | Profile::Gles2Rgba8, _) => 100,
        };
        Self {
            es: version.es,
            number,
        }
    }

    /// As people write it: `GLSL ES 1.00`.
    pub fn name(self) -> String {
        let es = if self.es { " ES" } else { "" };
        format!("GLSL{es} {}.{:02}", self.number / 100, self.number % 100)
    }

    /// Whether it is GLSL ES 1.00, the dialect of OpenGL ES 2.0.
    pub fn is_es2(self) -> bool {
        self.es && self.is_legacy()
    }

    pub fn is_legacy(self) -> bool {
        self.number <= 120
    }
}

/// What quadpass may use on one context.
#[derive(Clone, Debug)]
pub(crate) struct Caps {
    pub identity: Identity,
    pub profile: Profile,
    /// Whether the profile was asked for, and so stands for a weaker device than this may be.
    pub profile_was_named: bool,
    pub dialect: Dialect,
    pub limits: Limits,
    pub quirks: Quirks,
    /// Pixel buffers that can be mapped, and fences.
    pub async_transfers: bool,
    pub timer_queries: bool,
    /// The further functions that it takes to run a whole shader as it is.
    pub runs_shaders: bool,
    /// The free video memory in bytes when the context was made, where the driver tells.
    pub free_memory: Option<u64>,
}

impl Caps {
    pub fn new(
        identity: Identity,
        profile: Profile,
        limits: Limits,
        free_memory: Option<u64>,
    ) -> Self {
        let version = identity.version;
        let quirks = Quirks::of(&identity);
        let timers = match version.es {
            true => identity.has("GL_EXT_disjoint_timer_query"),
            false => version.number >= (3, 3),
        };
        Self {
            profile,
            profile_was_named: false,
            dialect: Dialect::new(profile, version),
            limits,
            quirks,
            async_transfers: !profile.is_legacy() && version.reaches((3, 2), (3, 0)),
            timer_queries: !profile.is_legacy() && timers && !quirks.unreliable_clock,
            runs_shaders: true,
            free_memory,
            identity,
        }
    }

    /// The most multiply-adds that one draw or dispatch may do.
    ///
    /// Desktops reset a GPU that spends two seconds on one command. GL does not tell a card's
    /// speed, so each figure is about half a second's work for the slowest card of its class.
    /// Memory stands in for the class above that, so that a fast card's work is not cut small.
    pub fn work_per_pass(&self, compute: bool) -> u64 {
        let by_memory = self.free_memory.unwrap_or(0).saturating_mul(4);
        match (self.profile.is_legacy(), compute) {
            // That is at most 17 million fetches of a float texel: well inside 500 ms for any board.
            _ if self.quirks.short_watchdog => 1 << 26,
            (true, _) => 1 << 28,
            _ if self.quirks.needs_short_passes => 1 << 30,
            (false, false) => (by_memory / 32).max(1 << 30),
            (false, true) => by_memory.max(1 << 32),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn driver(version: &str, extensions: &[&str]) -> Identity {
        Identity {
            version: Version::parse(version).unwrap(),
            version_text: version.into(),
            renderer: "Card".into(),
            vendor: "Maker".into(),
            extensions: extensions.iter().map(|name| name.to_string()).collect(),
            core: false,
        }
    }

    #[test]
    fn takes_the_best_profile() {
        for (version, profile) in [
            ("4.6", Profile::Gl43),
            ("4.1", Profile::Gl33),
            ("3.0", Profile::Gl21),
            ("2.1", Profile::Gl21),
            ("OpenGL ES 3.2", Profile::Gles31),
            ("OpenGL ES 3.0", Profile::Gles3),
            ("OpenGL ES 2.0", Profile::Gles2),
        ] {
            let chosen = driver(version, &["GL_EXT_framebuffer_object"]).choose_profile(None);
            assert_eq!(chosen.unwrap(), profile, "{version}");
        }
    }

    #[test]
    fn drivers_are_told_apart_by_name() {
        let quirks = |vendor: &str, renderer: &str| {
            Quirks::of(&Identity {
                vendor: vendor.into(),
                renderer: renderer.into(),
                ..driver("4.6", &[])
            })
        };
        for board in [
            "V3D 4.2.14.0",
            "Mali-G52 (Panfrost)",
            "FD630",
            "Adreno (TM) 640",
        ] {
            let board = quirks("Mesa", board);
            assert!(board.slow_compute && board.shares_ram && board.short_watchdog);
        }
        assert!(!quirks("NVIDIA Corporation", "Tesla T4/PCIe/SSE2").slow_compute);
        assert!(!quirks("AMD", "AMD Radeon RX 6600 (navi23)").slow_compute);
        assert!(quirks("Intel", "Mesa Intel(R) HD Graphics (HSW GT3)").slow_compute);
        assert!(quirks("Maker", "Card").slow_compute);
        assert!(quirks("nouveau", "NV92").crashes_on_sliding_windows);
        assert!(!quirks("nouveau", "NVC1").crashes_on_sliding_windows);
        assert_eq!(quirks("Mesa", "ATI RV515").max_instructions, Some(512));
    }

    #[test]
    fn says_what_a_driver_lacks() {
        let refusal = |version, wanted| {
            driver(version, &[])
                .choose_profile(wanted)
                .unwrap_err()
                .to_string()
        };
        assert!(refusal("1.4", None).contains("needs OpenGL 2.1"));
        assert!(refusal("2.1", None).contains("no framebuffer objects"));
        assert!(refusal("3.3", Some(Profile::Gl43)).contains("needs OpenGL 4.3"));
    }
}
