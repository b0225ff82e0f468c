//! Talks to `scripts/compilers/run`, whose protocol is at the top of `scripts/compilers/serve.c`.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, ChildStdout, Command, Stdio};

use crate::support::host::Kind;

/// The lines of one reply, each cut at its tabs.
pub struct Reply(Vec<Vec<String>>);

impl Reply {
    fn parse(text: &str) -> Self {
        let fields = |line: &str| line.split('\t').map(str::to_owned).collect();
        Self(text.lines().map(fields).collect())
    }

    /// The fields after the first, of each line that starts with `word`.
    pub fn all<'a>(&'a self, word: &'a str) -> impl Iterator<Item = &'a [String]> {
        let lines = self.0.iter().filter(move |fields| fields[0] == word);
        lines.map(|fields| &fields[1..])
    }

    /// What follows `word` and `name` on their line.
    pub fn value(&self, word: &str, name: &str) -> Option<String> {
        let line = self.all(word).find(|fields| fields[0] == name)?;
        line.get(1).cloned()
    }

    /// The last line, such as `ok` or `refused link ...`.
    pub fn verdict(&self) -> String {
        self.0
            .last()
            .map_or("crashed".into(), |fields| fields.join(" "))
    }
}

pub struct Server {
    gpu: String,
    api: &'static str,
    running: Option<(Child, BufReader<ChildStdout>)>,
    /// Where replies are kept, so that only a shader that has changed is compiled again.
    cache: PathBuf,
}

impl Server {
    pub fn new(gpu: &str, kind: Kind) -> Self {
        let api = match kind {
            Kind::Core => "core",
            Kind::Compatibility => "compatibility",
            Kind::Es => "es",
        };
        let folder = std::env::var_os("QUADPASS_VERDICTS").expect("run scripts/real-compilers");
        let cache = PathBuf::from(folder).join(format!("{gpu}-{api}"));
        std::fs::create_dir_all(&cache).unwrap();
        Self {
            gpu: gpu.into(),
            api,
            running: None,
            cache,
        }
    }

    /// Starts the server, and returns what it says of the GPU.
    pub fn start(&mut self) -> Reply {
        let mut child = Command::new("scripts/compilers/run")
            .args([&self.gpu, self.api])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let output = BufReader::new(child.stdout.take().unwrap());
        self.running = Some((child, output));
        Reply::parse(&self.read())
    }

    /// Has the GPU's compiler try a program: a vertex and a fragment shader, or a compute shader.
    pub fn ask(&mut self, shaders: &[String], writes_floats: bool) -> Reply {
        let mut hasher = DefaultHasher::new();
        writes_floats.hash(&mut hasher);
        let lines = shaders.iter().flat_map(|text| text.lines());
        let code = lines.filter(|line| !line.trim_start().starts_with("//"));
        code.for_each(|line| line.hash(&mut hasher));
        let kept = self.cache.join(format!("{:016x}", hasher.finish()));
        if let Ok(text) = std::fs::read_to_string(&kept) {
            return Reply::parse(&text);
        }

        let command = if shaders.len() == 2 {
            "draw"
        } else {
            "dispatch"
        };
        let format = if writes_floats { "rgba32f" } else { "rgba8" };
        let mut request = format!("{command}\t{format}");
        let folder = tempfile::tempdir().unwrap();
        for (index, text) in shaders.iter().enumerate() {
            let path = folder.path().join(index.to_string());
            std::fs::write(&path, text).unwrap();
            request += &format!("\t{}", path.display());
        }
        if self.running.is_none() {
            self.start();
        }
        let (child, _) = self.running.as_mut().unwrap();
        writeln!(child.stdin.as_mut().unwrap(), "{request}").unwrap();

        let text = self.read();
        let reply = Reply::parse(&text);
        if self.running.is_some() {
            std::fs::write(&kept, &text).unwrap();
        }
        if reply.verdict() != "ok" {
            // For whoever wants to see why.
            std::fs::write(kept.with_extension("glsl"), shaders.last().unwrap()).unwrap();
        }
        reply
    }

    /// Reads up to the line that ends a reply.
    fn read(&mut self) -> String {
        let (_, output) = self.running.as_mut().unwrap();
        let mut text = String::new();
        let mut is_alive = false;
        for line in output.split(b'\n') {
            let line = String::from_utf8_lossy(&line.unwrap()).into_owned();
            text += &format!("{line}\n");
            let word = line.split('\t').next().unwrap();
            is_alive = ["ready", "ok", "refused"].contains(&word);
            if is_alive || ["unavailable", "crashed", "timeout"].contains(&word) {
                break;
            }
        }
        if !is_alive {
            self.stop();
        }
        text
    }

    fn stop(&mut self) {
        if let Some((mut child, _)) = self.running.take() {
            // Waiting closes its input, which ends it.
            child.wait().unwrap();
        }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.stop();
    }
}
