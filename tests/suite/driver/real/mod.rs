//! What `scripts/real-compilers` runs for each GPU: every op and lesson, judged by its real compiler.
//!
//! quadpass works on Mesa's software driver, which claims that GPU's name and limits. Each program
//! that is linked goes to the GPU's own compiler too, and fails to link if that refuses it in any
//! way. So the ops take the forms that they would take there. Nothing is drawn.

mod lessons;
mod server;

use std::cell::RefCell;
use std::ffi::CString;
use std::rc::Rc;

use glow::HasContext;
use quadpass::catalog::{self, TABLE};
use quadpass::{Context, ExecutionPath, Info, Profile, Result, Storage};

use super::hooks::state;
use super::shim::Shim;
use crate::support::host::Kind;
use server::{Reply, Server};

/// What a GPU's compiler has said so far.
#[derive(Default)]
struct Tally {
    accepted: usize,
    refused: usize,
    /// The most in any program that it accepted, if it tells.
    instructions: Option<u64>,
    spills: Option<u64>,
    /// Crashes and time-outs, from which no fallback could save a user.
    disasters: Vec<String>,
}

impl Tally {
    /// Returns whether the program would run.
    fn count(&mut self, reply: &Reply) -> bool {
        let verdict = reply.verdict();
        if verdict != "ok" {
            self.refused += 1;
            if !verdict.starts_with("refused") {
                self.disasters.push(verdict);
            }
            return false;
        }
        let count = |name| reply.value("count", name).map(|text| text.parse().unwrap());
        self.accepted += 1;
        self.instructions = self.instructions.max(count("instructions"));
        self.spills = self.spills.max(count("spills"));
        true
    }
}

/// Makes the software driver claim all that the server says of the GPU. None, if it has no such API.
fn impersonate(gpu: &str, kind: Kind) -> Option<(Shim, Server)> {
    let mut server = Server::new(gpu, kind);
    let greeting = server.start();
    if greeting.verdict() != "ready" {
        return None;
    }
    let shim = Shim::new(match kind {
        Kind::Core => Profile::Gl43,
        Kind::Compatibility => Profile::Gl21,
        Kind::Es => Profile::Gles31,
    });
    let string = |name| greeting.value("string", name).unwrap();
    // Only the extensions that the software driver can stand behind.
    let claimed = greeting.all("extension").map(|fields| fields[0].as_str());
    let real = shim.host.gl.supported_extensions();
    let extensions: Vec<_> = claimed.filter(|&name| real.contains(name)).collect();
    shim.claim(&string("GL_VERSION"), &extensions.join(" "));
    state(|state| {
        for (name, key) in [("GL_RENDERER", glow::RENDERER), ("GL_VENDOR", glow::VENDOR)] {
            state
                .strings
                .insert(key, CString::new(string(name)).unwrap());
        }
        for fields in greeting.all("integer") {
            if let [name, key, value] = fields
                && name != "GL_NUM_EXTENSIONS"
            {
                state
                    .integers
                    .insert(key.parse().unwrap(), value.parse().unwrap());
            }
        }
        let targets = greeting.value("float-targets", "sized");
        state.float_targets = Some(targets.unwrap().parse().unwrap());
    });
    Some((shim, server))
}

/// The kind of context that quadpass would choose, by the rule of `docs/platforms.md`.
fn best_kind(gpu: &str) -> Kind {
    let rank = |&kind: &Kind| {
        let (shim, _) = impersonate(gpu, kind)?;
        let info = shim.adopt(Context::builder()).ok()?.info();
        let modern = ![Profile::Gl21, Profile::Gles2, Profile::Gles2Rgba8].contains(&info.profile);
        Some([
            info.storage == Storage::Float32,
            info.compute,
            modern,
            kind != Kind::Es,
        ])
    };
    // Of equals the last wins, and quadpass tries core first.
    let kinds = [Kind::Compatibility, Kind::Es, Kind::Core];
    kinds.into_iter().max_by_key(rank).unwrap()
}

/// The starts of the names of the work that this GPU is known to be too small for.
fn exceptions(gpu: &str) -> Vec<String> {
    let list = std::fs::read_to_string("scripts/compilers/exceptions").unwrap();
    let rows = list
        .lines()
        .map(|line| line.split('|').map(str::trim).collect::<Vec<_>>());
    let own = rows.filter(|row| row.len() == 3 && row[0].split(' ').any(|name| name == gpu));
    own.map(|row| row[1].to_owned()).collect()
}

#[test]
#[ignore = "needs the compilers that scripts/real-compilers installs"]
fn every_op_and_lesson_compiles() {
    let name = std::env::var("QUADPASS_GPU").unwrap();
    let unusual = std::env::var("QUADPASS_UNUSUAL").map_or(2, |count| count.parse().unwrap());
    let kind = best_kind(&name);
    let (shim, server) = impersonate(&name, kind).unwrap();
    let server = Rc::new(RefCell::new(server));
    let tally = Rc::new(RefCell::new(Tally::default()));
    let judge = {
        let (server, tally) = (Rc::clone(&server), Rc::clone(&tally));
        move |shaders: &[String]| {
            // The ladders and the lessons write floats, and say nothing of an encoding.
            let text = shaders.last().unwrap();
            let floats = text.contains("#define QP_ENCODING 0") || !text.contains("QP_ENCODING");
            tally
                .borrow_mut()
                .count(&server.borrow_mut().ask(shaders, floats))
        }
    };
    let judge = Rc::new(judge);
    state(|state| state.judge = Some(judge.clone()));

    let excepted = exceptions(&name);
    let mut failures = Vec::new();
    let mut excused = 0;
    let mut note = |outcome: Result<()>, work: &str| {
        let disasters = std::mem::take(&mut tally.borrow_mut().disasters);
        let reasons = outcome
            .err()
            .map(|error| error.to_string())
            .into_iter()
            .chain(disasters);
        for reason in reasons {
            if excepted.iter().any(|start| work.starts_with(start)) {
                excused += 1;
            } else {
                failures.push(format!("{work}: {}", reason.lines().next().unwrap()));
            }
        }
    };

    // The probes run for real, so a card that is too small even for those is refused here.
    let gpu = match shim.adopt(Context::builder()) {
        Ok(gpu) => gpu,
        Err(refusal) => {
            assert!(excepted.iter().any(|work| work == "context"), "{refusal}");
            let reason = refusal.to_string();
            return println!("| {name} | refused: {} |", reason.lines().last().unwrap());
        }
    };
    let tiled = shim.adopt(Context::builder().max_texture_size(64)).unwrap();
    let (info, path) = (gpu.info(), gpu.path());
    state(|state| state.dry = true);
    catalog::skip_exams(&gpu);
    catalog::skip_exams(&tiled);
    for row in TABLE {
        let mut visit = |outcome: Result<_>, work: &str| note(outcome.map(drop), work);
        row.each_variant(&gpu, unusual, &mut visit);
        row.each_variant(&tiled, 0, &mut visit);
        // An op that streams has the same shaders at any size.
        if !row.streams && !row.is_kernel {
            row.each_large_variant(&tiled, 1, &mut visit);
        }
    }
    let on_its_path = std::mem::take(&mut *tally.borrow_mut());
    // The other path is taken only when asked for, and compiles slowly just where it is not chosen.
    let other = match path {
        ExecutionPath::Compute => ExecutionPath::Fragment,
        _ => ExecutionPath::Compute,
    };
    if gpu.set_path(other).is_ok() {
        for row in TABLE {
            row.each_variant(&gpu, 0, |outcome, work| note(outcome.map(drop), work));
        }
        gpu.set_path(path).unwrap();
    }
    lessons::each(&gpu, &mut note);
    if info.storage == Storage::Float32 {
        for (work, shaders) in lessons::whole_programs(&gpu, kind == Kind::Compatibility) {
            if !judge(&shaders) {
                failures.push(format!("{work}: refused"));
            }
        }
    }

    println!("{}", table_row(&name, &info, path, &on_its_path, excused));
    let shown = &failures[..failures.len().min(40)];
    assert!(
        failures.is_empty(),
        "{} failures:\n{}",
        failures.len(),
        shown.join("\n")
    );
}

/// A row of the table in `docs/platforms.md`.
fn table_row(
    name: &str,
    info: &Info,
    path: ExecutionPath,
    tally: &Tally,
    excused: usize,
) -> String {
    let told = |count: Option<u64>| count.map_or(String::new(), |count| count.to_string());
    format!(
        "| {name} | `{}`, {} | {path} | {} | {} | {} | {} | {excused} |",
        info.profile,
        info.storage,
        tally.accepted,
        tally.refused,
        told(tally.instructions),
        told(tally.spills)
    )
}
