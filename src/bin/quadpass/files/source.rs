//! A file or a stream, read one image or array at a time.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use super::data::{Data, Notes};
use super::images::pnm;
use super::input::{Input, Rest};
use super::kind::Kind;
use super::npy;
use super::pipe::Pipe;
use super::text::{ReadOptions, TableOptions};

/// How many of a frame's first bytes are looked for in what follows it. Chance does not make eight.
const SIGNATURE_BYTES: usize = 8;

/// A file or a stream, which may hold several images or arrays.
///
/// Those in PNM or `.npy` are *frames*. Of a pipe of them, only one is in memory at a time.
pub struct Source {
    name: String,
    /// The image that was read last, until [`Source::look_ahead`] moves on to the next.
    input: Input,
    /// The part of a stream that has not been taken into `input`.
    pipe: Option<Pipe>,
    options: TableOptions,
    state: State,
    /// How many images have been read.
    count: u64,
    begins_with_frame: bool,
    /// The pages read so far, so that a chain of them which loops is not followed for ever.
    pages: HashSet<u64>,
}

#[derive(Clone, Copy)]
enum State {
    /// An image has been read, and nothing after it has been looked at.
    Behind(Rest),
    Before(Ahead),
    /// A frame should come next, but for this reason does not.
    BeforeDamage(&'static str),
}

/// What a [`Source`] has not yet given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ahead {
    Nothing,
    /// An image or an array for [`Source::read_next`].
    Another,
    /// The rest of an animation, which cannot be read.
    Frames,
}

impl Source {
    /// Opens a file, or standard input for `-`.
    pub fn open(path: &Path, options: &ReadOptions) -> Result<Self> {
        Self::open_after([], path, options)
    }

    /// As [`Source::open`], for a source that is to be read in step with `earlier` ones. If they are
    /// named pipes, one program may write each to its end in turn.
    pub fn open_after<'a>(
        earlier: impl IntoIterator<Item = &'a mut Self>,
        path: &Path,
        options: &ReadOptions,
    ) -> Result<Self> {
        let name = source_name(path);
        let opened = if path == Path::new("-") {
            open_pipe(Pipe::new(io::stdin()))
        } else {
            let pipes = earlier.into_iter().flat_map(|source| &mut source.pipe);
            open_path(path, pipes)
        };
        let (input, pipe) = opened.with_context(|| format!("cannot read {name}"))?;
        Ok(Self::new(name, input, pipe, options.of(path)))
    }

    #[cfg(test)]
    pub fn of_stream(stream: impl Read + Send + 'static, options: &TableOptions) -> Result<Self> {
        let (input, pipe) = open_pipe(Pipe::new(stream))?;
        Ok(Self::new("it".into(), input, pipe, options.clone()))
    }

    fn new(name: String, input: Input, pipe: Option<Pipe>, options: TableOptions) -> Self {
        Self {
            name,
            begins_with_frame: Kind::is_frame(&input.head),
            input,
            pipe,
            options,
            state: State::Before(Ahead::Another),
            count: 0,
            pages: HashSet::new(),
        }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether its first image is PNM or `.npy`.
    pub fn begins_with_frame(&self) -> bool {
        self.begins_with_frame
    }

    /// Whether it is sure, with no wait, that nothing follows the image that was read last.
    pub fn has_ended(&self) -> bool {
        match self.state {
            State::Behind(Rest::After(end)) => self.pipe.is_none() && end >= self.input.length,
            State::Behind(Rest::Nothing) | State::Before(Ahead::Nothing) => true,
            _ => false,
        }
    }

    /// Reads the first image or array, or the one that [`Source::look_ahead`] has found.
    pub fn read_next(&mut self, notes: &mut Notes) -> Result<Data> {
        let mut own = Notes::new();
        let data = (self.decode(&mut own)).with_context(|| self.failure(self.count))?;
        self.count += 1;
        notes.extend(self.named(own));
        // A pipe could keep us waiting, so there a doubt is settled only when the next frame is due.
        if self.is_in_doubt() && self.pipe.is_none() {
            self.look_ahead(notes)?;
        }
        Ok(data)
    }

    /// Says what follows the image that was read last. On a pipe, this waits for the writer.
    pub fn look_ahead(&mut self, notes: &mut Notes) -> Result<Ahead> {
        if let State::Behind(rest) = self.state {
            let mut own = Notes::new();
            let at_fault = self.count - u64::from(self.is_in_doubt());
            self.state = (self.move_to(rest, &mut own)).with_context(|| self.failure(at_fault))?;
            notes.extend(self.named(own));
        }
        Ok(match self.state {
            State::Before(ahead) => ahead,
            _ => Ahead::Another,
        })
    }

    /// Reads no more images, and notes it if there are any. `reason` is added to that note.
    pub fn leave_rest(&mut self, reason: &str, notes: &mut Notes) -> Result<()> {
        if self.look_ahead(notes)? != Ahead::Nothing {
            let note = format!("only the first of its images or arrays was read{reason}");
            notes.extend(self.named(vec![note]));
        }
        // The program that writes to a pipe would fail if that were closed early.
        if let Some(mut pipe) = self.pipe.take() {
            io::copy(&mut pipe, &mut io::sink()).with_context(|| self.failure(self.count))?;
        }
        self.state = State::Before(Ahead::Nothing);
        Ok(())
    }

    /// Whether two sources are the same, byte for byte, from the images that were read last.
    pub fn has_same_bytes(&mut self, other: &mut Self) -> Result<bool> {
        let (a, b) = (&mut self.input, &mut other.input);
        a.rewind()?;
        b.rewind()?;
        loop {
            let (here, there) = (a.fill_buf()?, b.fill_buf()?);
            let count = here.len().min(there.len());
            if count == 0 || here[..count] != there[..count] {
                return Ok(here.is_empty() && there.is_empty());
            }
            a.consume(count);
            b.consume(count);
        }
    }

    fn named(&self, notes: Notes) -> impl Iterator<Item = String> {
        (notes.into_iter()).map(|note| format!("{}: {note}", self.name))
    }

    /// Whether it depends on what follows that the last image was read rightly.
    fn is_in_doubt(&self) -> bool {
        matches!(self.state, State::Behind(Rest::Exactly { .. }))
    }

    fn failure(&self, number: u64) -> String {
        match number {
            0 => format!("cannot read {}", self.name),
            number if self.begins_with_frame => {
                format!("cannot read frame {number} of {}", self.name)
            }
            number => format!("cannot read image {number} of {}", self.name),
        }
    }

    fn decode(&mut self, notes: &mut Notes) -> Result<Data> {
        if let State::BeforeDamage(cause) = self.state {
            bail!(cause);
        }
        let kind = Kind::of(&self.input.head)?;
        self.input.rewind()?;
        let (data, rest) = kind.decode(&mut self.input, &self.options, notes)?;
        self.state = State::Behind(rest);
        Ok(data)
    }

    /// Gets the input ready for what follows the image that has just been read.
    fn move_to(&mut self, rest: Rest, notes: &mut Notes) -> Result<State> {
        match rest {
            Rest::Frames => Ok(State::Before(Ahead::Frames)),
            Rest::Page(page) if self.pages.insert(page) => {
                self.input.page = Some(page);
                Ok(State::Before(Ahead::Another))
            }
            Rest::After(end) if !self.has_ended() => self.move_past(end, notes),
            Rest::Exactly { end, otherwise } => {
                let gap = self.cut_at(end)?;
                let head = &self.input.head;
                ensure!(
                    gap == 0 && (head.is_empty() || Kind::is_frame(head)),
                    otherwise
                );
                Ok(State::Before(match head.is_empty() {
                    true => Ahead::Nothing,
                    false => Ahead::Another,
                }))
            }
            _ => Ok(State::Before(Ahead::Nothing)),
        }
    }

    /// Moves to whatever lies after an image of `length` bytes.
    fn move_past(&mut self, length: u64, notes: &mut Notes) -> Result<State> {
        let last_head = std::mem::take(&mut self.input.head);
        let gap = self.cut_at(length)?;
        self.pages.clear();
        if let Ok(Kind::Image(_) | Kind::Npy) = Kind::of(&self.input.head) {
            return Ok(State::Before(Ahead::Another));
        }

        let mut stray: Box<dyn Read> = match &mut self.pipe {
            Some(pipe) => Box::new((&mut self.input).chain(pipe)),
            None => Box::new(&mut self.input),
        };
        // If only one frame is damaged, the header of the next is within this many bytes.
        let mut start = Vec::new();
        stray.by_ref().take(2 * length).read_to_end(&mut start)?;
        if let Some(cause) = damage(&last_head, self.count, &start) {
            return Ok(State::BeforeDamage(cause));
        }

        let stray_bytes = start.len() as u64 + io::copy(&mut stray, &mut io::sink())?;
        // White space is a part of the PNM formats that are text.
        let gap = if pnm::is_text(&last_head) { 0 } else { gap };
        let count = gap + stray_bytes;
        if count > 0 {
            notes.push(trailing_note(&last_head, count));
        }
        Ok(State::Before(Ahead::Nothing))
    }

    /// Makes `input` begin at the first byte from `offset` on that is not white space, since programs
    /// that write a stream of images may end each with a line break. Returns how much was skipped.
    fn cut_at(&mut self, offset: u64) -> Result<u64> {
        let Some(pipe) = &mut self.pipe else {
            self.input.seek(SeekFrom::Start(offset))?;
            let next = self.input.skip_white_space()?;
            self.input.cut_before(next.min(self.input.length))?;
            return Ok(next - offset);
        };
        // The last frame's bytes go before the next one's come.
        self.input = in_memory(Vec::new())?;
        let gap = pipe.skip_white_space()?;
        let mut bytes = pipe.next_frame()?;
        if matches!(Kind::of(&bytes), Ok(Kind::Image(_))) && !Kind::is_frame(&bytes) {
            pipe.read_to_end(&mut bytes)?;
            self.pipe = None;
        }
        self.input = in_memory(bytes)?;
        Ok(gap)
    }
}

/// Says why `stray` bytes are a damaged frame, or `None` if they are only something left after a
/// file's end. Before them came `count` images, of which the last began with `last_head`.
fn damage(last_head: &[u8], count: u64, stray: &[u8]) -> Option<&'static str> {
    if stray.is_empty() || !Kind::is_frame(last_head) {
        return None;
    }
    let begins_like_pnm = matches!(stray, [b'P'] | [b'P', b'1'..=b'7', ..]);
    if begins_like_pnm || npy::MAGIC.starts_with(stray) {
        return Some("its header is cut short or damaged");
    }
    let signature = &last_head[..SIGNATURE_BYTES.min(last_head.len())];
    let frames_follow = (stray.windows(signature.len())).any(|bytes| bytes == signature);
    (count > 1 || frames_follow).then_some(
        "it has no PNM or .npy header; either that is damaged, or the frame before it is not \
         as long as its own header says",
    )
}

/// The note for `count` bytes after the end of a file that began with `head`.
fn trailing_note(head: &[u8], count: u64) -> String {
    let mut note = match count {
        1 => "1 trailing byte after its end was left out".to_owned(),
        _ => format!("{count} trailing bytes after its end were left out"),
    };
    if pnm::first_sample_is_blank(head) {
        note += "; if its header ends in more than one byte of white space, which PNM does not \
                 allow, then every sample is out of place";
    }
    note
}

/// What messages call `source`.
pub fn source_name(source: &Path) -> String {
    if source == Path::new("-") {
        "standard input".to_owned()
    } else {
        source.display().to_string()
    }
}

fn open_path<'a>(
    path: &Path,
    earlier: impl Iterator<Item = &'a mut Pipe>,
) -> Result<(Input, Option<Pipe>)> {
    ensure!(!path.is_dir(), "it is a folder, not a file");
    // Opening a named pipe waits for its writer, which may still be busy with an earlier one.
    let wait = Arc::new(());
    if !path.is_file() {
        for pipe in earlier {
            pipe.read_ahead(Arc::downgrade(&wait))?;
        }
    }
    let file = File::open(path)?;
    drop(wait);

    let metadata = file.metadata()?;
    if !metadata.is_file() {
        return open_pipe(Pipe::new(file));
    }
    let reader = BufReader::with_capacity(1 << 16, file);
    Ok((Input::new(Box::new(reader), metadata.len())?, None))
}

/// Takes a pipe's first frame into memory. Any other format shows its end only to its decoder, so
/// then all of the pipe is taken.
fn open_pipe(mut pipe: Pipe) -> Result<(Input, Option<Pipe>)> {
    let mut bytes = pipe.next_frame()?;
    if Kind::is_frame(&bytes) {
        return Ok((in_memory(bytes)?, Some(pipe)));
    }
    // A stream of no known format may never end.
    Kind::of(&bytes)?;
    pipe.read_to_end(&mut bytes)?;
    Ok((in_memory(bytes)?, None))
}

fn in_memory(bytes: Vec<u8>) -> io::Result<Input> {
    let length = bytes.len() as u64;
    Input::new(Box::new(Cursor::new(bytes)), length)
}
