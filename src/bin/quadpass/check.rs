//! `quadpass check`: would a kernel compile on each profile?

use std::io::Write;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use quadpass::{Profile, Verdict};

use crate::globals::Globals;
use crate::run;

const EXAMPLES: &str = "\
It takes the flags of `quadpass run`, and writes no file. An input needs no file if it has a type,
and no flag if the kernel declares it. The status is 1 if the kernel fails on any profile.

Examples:
  quadpass check heat.glsl --input u:float --window u=1 --uniform rate=0.2
  quadpass check swirl.glsl --input src=photo.jpg --uniform turn=3 --profile gles2";

/// Say whether a kernel would compile on each profile
#[derive(clap::Args)]
#[group(skip)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    run: run::Args,
}

impl Args {
    pub fn run(mut self, globals: &Globals) -> Result<ExitCode> {
        self.run.settle_inputs()?;
        let flags = self.run.first_flags();
        let source = flags.source(&self.run.source, globals)?;
        let declarations = flags.declare(&source, globals)?;
        let builder = declarations.builder(&source)?;
        let mut verdicts = builder.check(&globals.builder());
        verdicts.retain(|(profile, _)| globals.profile.is_none_or(|only| only == *profile));

        let mut complaints: Vec<(String, Vec<&str>)> = Vec::new();
        let mut table = String::new();
        for (profile, verdict) in &verdicts {
            let (word, error) = match verdict {
                Verdict::Compiles => ("ok", None),
                Verdict::Fails(error) => ("fails", Some(error)),
                Verdict::Unavailable(error) => ("not checked", Some(error)),
                _ => ("not checked", None),
            };
            table += &format!("{:<12} {word}\n", profile.name());
            if let Some(text) = error.map(ToString::to_string) {
                match complaints.iter_mut().find(|(known, _)| *known == text) {
                    Some((_, profiles)) => profiles.push(profile.name()),
                    None => complaints.push((text, vec![profile.name()])),
                }
            }
        }
        // A reader that has gone away must not turn a failure into success.
        let printed = std::io::stdout().write_all(table.as_bytes());
        for (text, profiles) in complaints {
            let _ = writeln!(std::io::stderr(), "\nOn {}:\n{text}", profiles.join(", "));
        }

        let those = |wanted: fn(&Verdict) -> bool| -> Vec<Profile> {
            let chosen = verdicts.iter().filter(|(_, verdict)| wanted(verdict));
            chosen.map(|&(profile, _)| profile).collect()
        };
        if !those(|verdict| matches!(verdict, Verdict::Fails(_))).is_empty() {
            return Ok(ExitCode::FAILURE);
        }
        let compiled = those(|verdict| matches!(verdict, Verdict::Compiles));
        ensure!(!compiled.is_empty(), "no profile could be checked");
        if self.run.steps.is_some() || self.run.emit_glsl {
            let kernel = builder.build(&globals.builder().profile(compiled[0]).build()?)?;
            if self.run.steps.is_some() {
                declarations.check_feedback(&kernel)?;
            }
            if self.run.emit_glsl {
                run::emit(&kernel)?;
            }
        }
        printed?;
        Ok(ExitCode::SUCCESS)
    }
}
